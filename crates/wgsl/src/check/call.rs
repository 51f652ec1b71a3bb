//! Calls, and the alias analysis of those to user-defined functions (section 11.4.1).

use smallvec::SmallVec;

use super::*;

/// A pointer argument: its root identifier, and whether the callee reads or writes through it.
#[derive(Clone, Copy)]
struct PointerArgument {
    expr: ExprId,
    root: Root,
    is_read: bool,
    is_written: bool,
}

impl Checker<'_> {
    #[inline(never)]
    pub(super) fn call(&mut self, id: ExprId, callee: ExprId, list: List<ExprId>) -> Checked<Info> {
        let (phase, arguments) = (self.values(list), &self.tree[list]);
        match (self.symbol(callee), self.meaning(callee)) {
            (Symbol::Builtin(builtin), _) => self.builtin_call(id, callee, builtin, arguments, phase?),
            (_, Some(Meaning::Function(function))) => {
                phase.and_then(|_| self.user_call(id, callee, function, arguments))
            }
            (Symbol::Basic(_) | Symbol::Shape(_) | Symbol::Generator(_) | Symbol::Texture(_), _)
            | (_, Some(Meaning::Type(_))) => self.constructor(id, callee, arguments, phase?),
            _ => Err(self.misused(callee, "a function or a type")),
        }
    }

    /// The template list of an identifier, which must have `arity` items.
    pub(super) fn template<const ARITY: usize>(&mut self, ident: ExprId) -> Checked<[ExprId; ARITY]> {
        self.tree[self.tree.template_list(ident)].try_into().map_err(|_| match ARITY {
            0 => self.report(self.takes_no_template(ident)),
            _ => self.report(errors::template_arity(self.span(ident), self.tree.spelling(ident), &ARITY.to_string())),
        })
    }

    #[inline(never)]
    fn user_call(&mut self, id: ExprId, callee: ExprId, function: FunctionId, arguments: &[ExprId]) -> Checked<Info> {
        let [] = self.template(callee)?;
        let Function { syntax: syntax::Function { parameters, .. }, result, stage, .. } = self.functions[function];
        let span = self.span(id);
        require!(self, self.body.is_some(), errors::call_at_module_scope(span));
        require!(self, stage.is_none(), errors::entry_point_called(span, self.tree.spelling(callee)));
        self.argument_count(id, callee, parameters.len(), arguments.len())?;
        let mut pointers = SmallVec::<[PointerArgument; 4]>::new();
        for (parameter, &expr) in parameters.ids().zip(arguments) {
            let LocalInfo { info: Info { ty, .. }, is_read, writes, .. } = self.locals[parameter];
            if ty == Type::ERROR {
                return Err(Reported);
            }
            self.coerce(expr, ty, "this argument")?;
            if let Kind::Pointer(..) = self.types.kind(ty) {
                pointers.push(PointerArgument { expr, root: self.info(expr).root, is_read, is_written: writes > 0 });
            }
        }
        for (at, pointer) in pointers.iter().enumerate() {
            self.aliasing(function, pointer, &pointers[..at])?;
            if pointer.is_read {
                self.note_read(pointer.root);
            }
            if pointer.is_written {
                self.note_write(pointer.root);
            }
        }
        self.note_call(function);
        if result == Type::ERROR { Err(Reported) } else { Ok(Info::runtime(result)) }
    }

    fn aliasing(&mut self, callee: FunctionId, pointer: &PointerArgument, earlier: &[PointerArgument]) -> Checked<()> {
        let span = self.span(pointer.expr);
        let conflicts = |is_read: bool, is_written: bool| {
            (pointer.is_written && (is_read || is_written)) || (pointer.is_read && is_written)
        };
        if let Some(other) = earlier.iter().find(|it| it.root == pointer.root && conflicts(it.is_read, it.is_written)) {
            return Err(self.report(errors::aliased_arguments(span, self.span(other.expr))));
        }
        if let Root::Variable(variable) = pointer.root {
            let (effects, ident) = (&self.functions[callee].effects, self.variables[variable].ident);
            let aliases = conflicts(effects.reads.contains(variable), effects.writes.contains(variable));
            require!(self, !aliases, errors::aliased_variable(span, &self.tree[ident.name]));
        }
        Ok(())
    }
}
