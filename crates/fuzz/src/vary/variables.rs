//! Edits that move values: into functions of their own, and into vectors and structures.

use shadewright_eval::Shape;
use shadewright_source::Span;

use super::{Host, Planner};
use crate::outline::{Definition, Expression, Form, Function, Kind, Role, contains};
use crate::rewrite::{Piece, Rewrite, rewrite};
use crate::words::words;

fn before(span: Span) -> Span {
    Span::new(span.start, span.start)
}

impl Host {
    fn variables_of(&self, function: &Function) -> impl Iterator<Item = usize> {
        (0..self.outline.variables.len()).filter(|&it| contains(function.span, self.outline.variables[it].name))
    }

    fn name_of(&self, variable: usize) -> &str {
        self.source(self.outline.variables[variable].name)
    }

    /// Each local that an expression reads, with one mention of it; unless it needs more than their values.
    fn inputs(&self, root: usize, function: &Function) -> Option<Vec<(usize, Span)>> {
        let mut inputs: Vec<(usize, Span)> = Vec::new();
        for expression in self.outline.subtree(root) {
            let Form::Local(variable) = expression.form else { continue };
            self.outline.variables[variable].ty.filter(|_| expression.role != Role::Written)?;
            // A call could change it through a pointer.
            if self.outline.variables[variable].is_addressed {
                return None;
            }
            inputs.push((variable, expression.span));
        }
        // A local constant or type, or a variable in a constant expression, has no expression of its own.
        let is_local = |word: &&str| self.variables_of(function).any(|variable| self.name_of(variable) == *word);
        let mentions = words(self.source(self.outline.expressions[root].span)).filter(is_local).count();
        let is_complete = mentions == inputs.len() && !self.source(function.span).contains("struct");
        inputs.sort_by_key(|&(variable, _)| variable);
        inputs.dedup_by_key(|&mut (variable, _)| variable);
        is_complete.then_some(inputs)
    }
}

/// `x = a + b;` becomes `x = f(a, b);`
pub fn outline(planner: &mut Planner) -> Option<Vec<Rewrite>> {
    let (host, spelling) = (planner.host, planner.host.spelling);
    let (function, value, ty, inputs) = planner.site(|this, index| {
        let statement = &host.outline.statements[index];
        let mut root = *statement
            .roots
            .last()
            .filter(|_| matches!(statement.kind, Kind::Simple | Kind::Declaration(_) | Kind::Return))?;
        if let [target, value] = host.outline.expressions[root].operands[..]
            && host.outline.expressions[target].role == Role::Written
        {
            root = value;
        }
        let value = Some(&host.outline.expressions[root])
            .filter(|it| it.role == Role::Value && !this.claims.contains(&it.span))?;
        let function = &host.outline.functions[statement.function];
        // A new function would not have the old one's diagnostic filters.
        let ty = value
            .ty
            .filter(|_| !(host.outline.needs_uniformity && host.source(function.span).contains("diagnostic")))?;
        Some((function, value.span, ty, host.inputs(root, function)?))
    })?;
    planner.claims.push(value);
    let name = planner.name("outlined");
    let parameter = |&(variable, _): &(usize, Span)| {
        Some(spelling.typed(host.name_of(variable), host.outline.variables[variable].ty?))
    };
    let parameters = inputs.iter().filter_map(parameter).collect::<Vec<_>>().join(", ");
    let head = match spelling.is_wgsl {
        true => format!("fn {name}({parameters}) -> {}", spelling.ty(ty)),
        false => format!("{} {name}({parameters})", spelling.precise(ty)),
    };
    let arguments = inputs.iter().flat_map(|&(_, span)| [Piece::from(", "), span.into()]).skip(1);
    let pieces = [format!("{name}(").into()].into_iter().chain(arguments).chain([")".into()]).collect();
    let declaration = format!("{head} {{\nreturn {};\n}}\n", host.source(value));
    Some(vec![rewrite![before(function.span) => declaration], Rewrite { span: value, pieces }])
}

/// Up to four variables of one function that nothing but their names refers to.
fn mergeable<'a>(
    planner: &mut Planner<'a>,
    fits: impl Fn(Shape, Shape) -> bool,
) -> Option<(&'a Function, Vec<(Definition, Shape)>)> {
    let (host, outline) = (planner.host, &planner.host.outline);
    // One divergent member would make them all divergent.
    if outline.needs_uniformity {
        return None;
    }
    planner.search(outline.functions.len(), |this, index| {
        let function = Some(&outline.functions[index]).filter(|_| host.is_reached[index])?;
        let statements = outline.statements[function.body..].iter().take_while(|it| it.function == index);
        let mut candidates: Vec<(Definition, Shape)> = (statements.filter_map(|statement| {
            let Kind::Declaration(Some(definition)) = statement.kind else { return None };
            let variable = &outline.variables[definition.variable];
            let is_free = definition.is_plain && !variable.is_addressed && !this.merged.contains(&definition.variable);
            let is_condition = !host.spelling.is_wgsl && !host.source(statement.span).ends_with(';');
            Some((definition, variable.ty.filter(|&ty| is_free && !is_condition && fits(ty, ty))?))
        }))
        .collect();
        this.rng.shuffle(&mut candidates);
        let &(_, first) = candidates.first()?;
        let is_known = |name: &str| {
            let is_named =
                |it: &&Expression| matches!(it.form, Form::Local(variable) if host.name_of(variable) == name);
            let mentions =
                outline.expressions.iter().filter(|it| contains(function.span, it.span)).filter(is_named).count();
            let declarations = host.variables_of(function).filter(|&variable| host.name_of(variable) == name).count();
            words(host.source(function.span)).filter(|&word| word == name).count() == mentions + declarations
        };
        candidates.retain(|&(_, ty)| fits(first, ty));
        let chosen: Vec<_> =
            candidates.into_iter().take(4).filter(|(local, _)| is_known(host.name_of(local.variable))).collect();
        this.merged.extend(chosen.iter().map(|(local, _)| local.variable));
        (!chosen.is_empty()).then_some((function, chosen))
    })
}

const MEMBERS: [&str; 4] = ["x", "y", "z", "w"];

fn merge(
    host: &Host,
    function: &Function,
    members: &[(Definition, Shape)],
    name: &str,
    declaration: String,
) -> Vec<Rewrite> {
    let body = host.outline.statements[function.body].span;
    let brace = Span::new(body.start, body.start + 1);
    let mut rewrites = vec![rewrite![brace => brace, format!("\n{declaration}")]];
    for ((definition, _), member) in members.iter().zip(MEMBERS) {
        let mentions = host.outline.expressions.iter().filter(|it| it.form == Form::Local(definition.variable));
        rewrites.extend(mentions.map(|mention| rewrite![mention.span => format!("{name}.{member}")]));
        rewrites.push(rewrite![definition.head => format!("{name}.{member} ")]);
    }
    rewrites
}

pub fn merge_into_vector(planner: &mut Planner) -> Option<Vec<Rewrite>> {
    let (function, members) = mergeable(planner, |first, other| first == other && other.rows == 1)?;
    let (name, spelling) = (planner.name("vector"), planner.host.spelling);
    let (_, component) = members[0];
    let ty = Shape::vector(component.scalar, members.len().max(2) as u8);
    Some(merge(planner.host, function, &members, &name, spelling.declare(&name, ty, &spelling.literal(ty, 0))))
}

pub fn merge_into_struct(planner: &mut Planner) -> Option<Vec<Rewrite>> {
    let (function, members) = mergeable(planner, |_, _| true)?;
    let (ty, name, spelling) = (planner.name("Struct"), planner.name("struct"), planner.host.spelling);
    let (declaration, end, last) = match spelling.is_wgsl {
        true => (format!("var {name}: {ty};"), ",\n", ""),
        false => (format!("{ty} {name};"), ";\n", ";"),
    };
    let fields: String = members.iter().zip(MEMBERS).map(|(&(_, ty), name)| spelling.typed(name, ty) + end).collect();
    let mut rewrites = merge(planner.host, function, &members, &name, declaration);
    rewrites.push(rewrite![before(function.span) => format!("struct {ty} {{\n{fields}}}{last}\n")]);
    Some(rewrites)
}
