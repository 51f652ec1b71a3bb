//! Renders the enumerations: a newtype for each table, with a constant for each name.

use std::collections::BTreeSet;

use super::model::{Grammar, Table};

pub fn constant_name(table: &Table, name: &str) -> String {
    match table.category.as_str() {
        "Op" => name["Op".len()..].to_owned(),
        _ if name.starts_with(|c: char| c.is_ascii_digit()) => format!("{}{name}", table.name),
        _ => name.to_owned(),
    }
}

fn plain_enum<'a>(doc: &str, name: &str, variants: impl Iterator<Item = &'a str>) -> String {
    let variants: String = variants.map(|variant| format!("    {variant},\n")).collect();
    format!(
        "/// {doc}\n#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]\n#[repr(u8)]\npub enum {name} {{\n{variants}}}\n\n"
    )
}

pub fn render(grammar: &Grammar) -> String {
    let kinds = grammar.tables[..grammar.kind_count].iter().map(|table| table.name.as_str());
    let sets = grammar.tables.iter().filter(|table| table.category == "ExtInst").map(|table| table.name.as_str());
    let classes: BTreeSet<&str> = grammar.table("Op").rows.iter().map(|row| row.class.as_str()).collect();
    let mut out = plain_enum("What the words of an operand mean.", "OperandKind", kinds);
    out += &plain_enum("An extended instruction set whose grammar is known.", "ExtInstSet", sets);
    out += &plain_enum("The section of the specification that lists an instruction.", "Class", classes.into_iter());

    for (index, table) in grammar.tables.iter().enumerate().filter(|(_, table)| !table.rows.is_empty()) {
        let name = &table.name;
        let repr = if matches!(table.category.as_str(), "Op" | "Extension") { "u16" } else { "u32" };
        out += &format!("enumeration!({name}, {repr}, {index});\n");
        if table.category == "BitEnum" {
            out += &format!("mask!({name});\n");
        }
        out += &format!("impl {name} {{\n");
        for row in &table.rows {
            for alias in &row.names {
                out += &format!("    pub const {}: Self = Self({});\n", constant_name(table, alias), row.value);
            }
        }
        out += "}\n\n";
    }
    out.trim_end().to_owned() + "\n"
}
