//! `GL_EXT_spirv_intrinsics`.
//!
//! Only the form of an intrinsic is checked. Whether the instruction that it spells is valid is for the validator.

use shadewright_source::{List, Span};

use super::Checker;
use crate::messages;
use crate::program::{NodeId, NodeKind};
use crate::qualifiers::{Intrinsic, Qualifiers, Storage};
use crate::syntax::{Argument, ExprId, ExprKind, Identifier, SpirvQualifier};
use crate::types::{SpirvOperand, SpirvType, Type};

/// The arguments of an intrinsic, other than its requirements.
#[derive(Default)]
struct Arguments {
    id: Option<u32>,
    set: Option<shadewright_source::Name>,
    unnamed: Vec<ExprId>,
}

impl Checker<'_, '_> {
    pub(super) fn intrinsic(
        &mut self,
        kind: SpirvQualifier,
        arguments: List<Argument>,
        span: Span,
        qualifiers: &mut Qualifiers,
    ) {
        let Arguments { id, set, unnamed } = self.intrinsic_arguments(arguments);
        let mut operands: Vec<NodeId> = unnamed.into_iter().map(|operand| self.value(operand)).collect();
        let first = (kind != SpirvQualifier::Instruction && !operands.is_empty()).then(|| operands.remove(0));
        let Some(number) = first.and_then(|first| self.program.integer(first)).map(|it| it as u32).or(id) else {
            return self.report(messages::intrinsic_without_number(span));
        };
        let takes_ids = matches!(kind, SpirvQualifier::DecorateId | SpirvQualifier::ExecutionModeId);
        for node in operands.iter().map(|&operand| self.program.nodes[operand]).collect::<Vec<_>>() {
            let is_literal = node.is_constant() && node.ty.as_scalar().is_some()
                || matches!(node.kind, NodeKind::String(_) | NodeKind::Error);
            self.forbid(!is_literal && !takes_ids, node.span, messages::intrinsic_operand_not_literal);
        }
        let intrinsic = Intrinsic { kind, number, operands, set };
        match kind {
            SpirvQualifier::ExecutionMode | SpirvQualifier::ExecutionModeId => self.program.spirv_modes.push(intrinsic),
            _ => qualifiers.intrinsics.push(intrinsic),
        }
        if kind == SpirvQualifier::StorageClass {
            qualifiers.storage = Storage::Spirv;
        }
    }

    pub(super) fn spirv_type(&mut self, arguments: List<Argument>, span: Span) -> Type {
        let Arguments { id, unnamed, .. } = self.intrinsic_arguments(arguments);
        let Some(opcode) = id else {
            self.report(messages::spirv_type_without_id(span));
            return Type::Error;
        };
        let operands = unnamed.into_iter().map(|operand| self.type_operand(operand)).collect();
        let wanted = SpirvType { opcode, operands };
        let known = self.types().spirv.iter().find(|(_, known)| **known == wanted).map(|(id, _)| id);
        Type::Spirv(known.unwrap_or_else(|| self.program.types.spirv.push(wanted)))
    }

    fn type_operand(&mut self, expr: ExprId) -> SpirvOperand {
        if let Some(ty) = self.as_type(expr) {
            return SpirvOperand::Type(ty);
        }
        let node = self.value(expr);
        match self.program.value(node).filter(|_| self.program.nodes[node].ty.as_scalar().is_some()) {
            Some(&[bits]) if self.program.nodes[node].is_constant() => SpirvOperand::Literal(bits as u32),
            Some(_) => SpirvOperand::Constant(node),
            None => {
                self.forbid(node != NodeId::ERROR, self.tree.exprs[expr].span, messages::bad_spirv_type_operand);
                SpirvOperand::Literal(0)
            }
        }
    }

    /// The type that an expression names, if it does.
    pub(super) fn as_type(&mut self, expr: ExprId) -> Option<Type> {
        let expression = self.tree.exprs[expr];
        match expression.kind {
            ExprKind::Type(specifier) => Some(self.specifier(specifier)),
            ExprKind::Name(name) => match self.lookup(Identifier { name, span: expression.span })? {
                super::scope::Symbol::Type(ty) => Some(ty),
                _ => None,
            },
            ExprKind::Index(..) => {
                // The first brackets are the outermost dimension, and the innermost node.
                let chain = std::iter::successors(Some(expr), |&it| {
                    if let ExprKind::Index(base, _) = self.tree.exprs[it].kind { Some(base) } else { None }
                });
                let chain: Vec<_> = chain.collect();
                let element = self.as_type(chain[chain.len() - 1])?;
                Some(chain.iter().fold(element, |element, &it| match self.tree.exprs[it] {
                    crate::syntax::Expr { kind: ExprKind::Index(_, length), span } => {
                        self.array_of(element, length, span)
                    }
                    _ => element,
                }))
            }
            _ => None,
        }
    }

    fn intrinsic_arguments(&mut self, arguments: List<Argument>) -> Arguments {
        let mut result = Arguments::default();
        for &Argument { name, value, span } in &self.tree.arguments[arguments] {
            let Some(value) = value else { continue };
            let Some(name) = name else {
                result.unnamed.push(value);
                continue;
            };
            let items = if let ExprKind::List(items) = self.tree.exprs[value].kind {
                &self.tree.expr_lists[items]
            } else {
                &[value][..]
            };
            for node in items.iter().map(|&item| self.value(item)).collect::<Vec<_>>() {
                match (self.text(name), self.program.nodes[node].kind, self.program.integer(node)) {
                    ("extensions", NodeKind::String(extension), _) => self.program.spirv_extensions.push(extension),
                    ("capabilities", _, Some(capability)) => self.program.spirv_capabilities.push(capability as u32),
                    ("set", NodeKind::String(set), _) => result.set = Some(set),
                    ("id", _, Some(id)) => result.id = Some(id as u32),
                    _ => self.report(messages::bad_intrinsic_argument(span)),
                }
            }
        }
        result
    }
}
