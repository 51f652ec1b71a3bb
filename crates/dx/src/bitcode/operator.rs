//! The names of the operators that instructions and constant expressions share.

use super::types::Type;
use super::*;

fn fast_math(flags: u64) -> String {
    let words = [" nnan", " ninf", " nsz", " arcp"].into_iter().zip(1..).filter(|(_, bit)| flags >> bit & 1 != 0);
    if flags & 1 != 0 { " fast".to_owned() } else { words.map(|(word, _)| word).collect() }
}

/// The name and the flags of an operator on this type of scalar.
pub(super) fn binary_operator(op: u64, flags: u64, scalar: &Type, record: Record) -> Result<String> {
    if let Type::Simple(_) = scalar {
        return Ok(record.choose("fadd fsub fmul fdiv fdiv frem frem", op, "a floating-point operator")?.to_owned()
            + &fast_math(flags));
    }
    let name = record.choose("add sub mul udiv sdiv urem srem shl lshr ashr and or xor", op, "an operator")?;
    let suffix = match name {
        "add" | "sub" | "mul" | "shl" => ["", " nuw", " nsw", " nuw nsw"][flags as usize & 3],
        "udiv" | "sdiv" | "lshr" | "ashr" if flags & 1 != 0 => " exact",
        _ => "",
    };
    Ok([name, suffix].concat())
}

pub(super) fn cast_operator(op: u64, record: Record) -> Result<&'static str> {
    let names = "trunc zext sext fptoui fptosi uitofp sitofp fptrunc fpext ptrtoint inttoptr bitcast addrspacecast";
    record.choose(names, op, "a cast")
}

pub(super) fn comparison(predicate: u64, flags: u64, record: Record) -> Result<String> {
    const OF_FLOATS: &str = "false oeq ogt oge olt ole one ord uno ueq ugt uge ult ule une true";
    Ok(match predicate.checked_sub(32) {
        Some(index) => {
            format!("icmp {}", record.choose("eq ne ugt uge ult ule sgt sge slt sle", index, "a comparison")?)
        }
        None => format!("fcmp{} {}", fast_math(flags), record.choose(OF_FLOATS, predicate, "a comparison")?),
    })
}
