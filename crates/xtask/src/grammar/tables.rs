//! Renders the grammar's rows as pointer-free arrays: every list and string is a range of a shared pool.

use super::hash::name_hash;
use super::model::{Grammar, Operand, Row};

/// A power of two, about three times the number of names.
const NAME_SLOTS: usize = 8192;

/// Items that are shared between all lists that spell the same run.
#[derive(Default)]
struct Pool(Vec<String>);

impl Pool {
    fn add(&mut self, items: Vec<String>) -> String {
        let found = (0..=self.0.len()).find(|&start| self.0[start..].starts_with(&items));
        let (start, count) = (found.unwrap_or(self.0.len()), items.len());
        if found.is_none() {
            self.0.extend(items);
        }
        format!("Run({start}, {count})")
    }
}

#[derive(Default)]
struct Pools {
    text: String,
    operands: Pool,
    capabilities: Pool,
    extensions: Pool,
}

fn version(version: Option<&str>) -> String {
    version.map_or("NEVER".to_owned(), |version| version["1.".len()..].to_owned())
}

/// The least and most operands with which an instruction has nothing but ids, or an empty range.
fn id_counts(operands: &[Operand]) -> (usize, usize) {
    let ids = &operands[..operands.iter().take_while(|operand| operand.kind.starts_with("Id")).count()];
    let least = operands.iter().filter(|operand| operand.quantifier == "One").count();
    (least, if ids.iter().any(|operand| operand.quantifier == "Any") { 255 } else { ids.len() })
}

impl Pools {
    fn text(&mut self, text: &str) -> String {
        let start = self.text.find(text).unwrap_or_else(|| {
            self.text += text;
            self.text.len() - text.len()
        });
        format!("Run({start}, {})", text.len())
    }

    fn row(&mut self, row: &Row) -> String {
        let operand = |Operand { kind, quantifier, name }: &Operand| {
            format!("OperandSpec::new(K::{kind}, Q::{quantifier}, {})", self.text(name))
        };
        let operands = row.operands.iter().map(operand).collect();
        let has = |kind: &str| row.operands.iter().any(|operand| operand.kind == kind);
        format!(
            "Row::new({}, [{}, {}, {}, {}], [{}, {}], Class::{}, [{}, {}], {:?})",
            row.value,
            self.text(&row.names[0]),
            self.operands.add(operands),
            self.capabilities.add(row.capabilities.iter().map(|name| format!("Capability::{name}")).collect()),
            self.extensions.add(row.extensions.iter().map(|name| format!("Extension::{name}")).collect()),
            version(row.first_version.as_deref()),
            version(row.last_version.as_deref()),
            if row.class.is_empty() { "Other" } else { &row.class },
            has("IdResultType"),
            has("IdResult"),
            id_counts(&row.operands),
        )
    }
}

fn array(name: &str, element: &str, items: &[String], per_line: usize) -> String {
    let lines: String = items.chunks(per_line).map(|chunk| format!("    {},\n", chunk.join(", "))).collect();
    format!("\npub(crate) static {name}: [{element}; {}] = [\n{lines}];\n", items.len())
}

fn numbers(name: &str, values: &[usize]) -> String {
    array(name, "u16", &values.iter().map(usize::to_string).collect::<Vec<_>>(), 32)
}

pub fn render(grammar: &Grammar) -> String {
    let mut pools = Pools::default();
    let (mut tables, mut rows, mut names) = (Vec::new(), Vec::new(), Vec::new());
    let (mut slots, mut op_rows) = (vec![0; NAME_SLOTS], Vec::new());
    for (index, table) in grammar.tables.iter().enumerate() {
        let category = if index < grammar.kind_count { &table.category } else { "ValueEnum" };
        let (name, first, count) = (pools.text(&table.name), rows.len(), table.rows.len());
        tables
            .push(format!("Table {{ name: {name}, category: Category::{category}, first: {first}, count: {count} }}"));
        for row in &table.rows {
            for name in &row.names {
                names.push(format!("({}, {})", pools.text(name), rows.len()));
                let home = name_hash(index as u8, name.as_bytes());
                let free = (home..).map(|slot| slot % NAME_SLOTS).find(|&slot| slots[slot] == 0);
                slots[free.expect("the search is endless")] = names.len();
            }
            if table.name == "Op" {
                op_rows.resize(row.value as usize, usize::from(u16::MAX));
                op_rows.push(rows.len());
            }
            rows.push(pools.row(row));
        }
    }
    let generator = |(vendor, tool): &(String, String)| format!("({}, {})", pools.text(vendor), pools.text(tool));
    let generators: Vec<String> = grammar.generators.iter().map(generator).collect();
    assert!(pools.text.is_ascii() && pools.text.len() <= usize::from(u16::MAX), "a `Run` starts at a 16-bit offset");

    let mut out = "use crate::grammar::{Category, NEVER, OperandSpec, Quantifier as Q, Row, Run, Table};\n".to_owned();
    out += "use crate::{Capability, Class, Extension, OperandKind as K};\n\n";
    out += &format!("pub(crate) const OP_TABLE: u8 = {};\n", grammar.kind_count);
    out += &format!("pub(crate) const FIRST_SET_TABLE: u8 = {};\n", grammar.kind_count + 2);
    out += "\npub(crate) const TEXT: &str = concat!(\n";
    for chunk in pools.text.as_bytes().chunks(112) {
        out += &format!("    {:?},\n", String::from_utf8_lossy(chunk));
    }
    out += ");\n";
    out += &array("TABLES", "Table", &tables, 1);
    out += &array("ROWS", "Row", &rows, 1);
    out += &array("OPERANDS", "OperandSpec", &pools.operands.0, 2);
    out += &array("CAPABILITIES", "Capability", &pools.capabilities.0, 2);
    out += &array("EXTENSIONS", "Extension", &pools.extensions.0, 2);
    out += &array("GENERATORS", "(Run, Run)", &generators, 3);
    out += &array("NAMES", "(Run, u16)", &names, 5);
    out + &numbers("NAME_SLOTS", &slots) + &numbers("OP_ROWS", &op_rows)
}
