//! Identities: expressions that have the value of their operand, bit for bit.

use shadewright_eval::Scalar;

use super::Planner;
use crate::outline::{Role, contains};
use crate::rewrite::{Rewrite, rewrite};

pub fn identity(planner: &mut Planner) -> Option<Vec<Rewrite>> {
    let (outline, spelling) = (&planner.host.outline, planner.host.spelling);
    let (span, ty) = planner.search(outline.expressions.len(), |this, at| {
        let expression = Some(&outline.expressions[at]).filter(|it| it.role == Role::Value)?;
        let function = outline.functions.partition_point(|function| function.span.end <= expression.span.start);
        let is_free =
            this.host.is_reached[function] && !this.claims.iter().any(|&claim| contains(claim, expression.span));
        Some((expression.span, expression.ty.filter(|_| is_free)?))
    })?;
    let other = spelling.literal(ty, planner.rng.u32(..100));
    let (before, after) = match (ty.scalar, planner.rng.u8(..6)) {
        (Scalar::Bool, 0 | 1) if ty.rows == 1 => (String::new(), format!(" && {}", planner.truth(true))),
        (Scalar::Bool, 2 | 3) if ty.rows == 1 => (format!("{} || ", planner.truth(false)), String::new()),
        // Adding zero would lose the sign of -0.
        (Scalar::F32 | Scalar::I32 | Scalar::U32, 0) => (String::new(), format!(" - {}", planner.number(ty, false))),
        (Scalar::F32 | Scalar::I32 | Scalar::U32, 1) => (format!("{} * ", planner.number(ty, true)), String::new()),
        (Scalar::I32 | Scalar::U32, 2) => (String::new(), format!(" ^ {}", planner.number(ty, false))),
        (Scalar::I32 | Scalar::U32, 3) => (format!("{} | ", planner.number(ty, false)), String::new()),
        (Scalar::I32 | Scalar::U32, 4) => (String::new(), format!(" / {}", planner.number(ty, true))),
        _ if spelling.is_wgsl => (format!("select({other}, "), format!(", {})", planner.truth(true))),
        (_, 5) => (format!("{} ? {other} : ", planner.truth(false)), String::new()),
        _ => (format!("{} ? ", planner.truth(true)), format!(" : {other}")),
    };
    Some(vec![rewrite![span => format!("({before}("), span, format!("){after})")]])
}
