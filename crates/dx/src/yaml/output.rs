//! Writing YAML, laid out as LLVM lays it out, so that tests of `obj2yaml`'s text keep passing.

use std::fmt::Write;

use super::{Dialect, TAG};
use crate::value::{Map, Value, hex_digit, hex_digits};

/// A value starts this far after its key does, unless the key is longer.
const KEY_WIDTH: usize = 16;
/// A row breaks before the first item that would start beyond this column.
const WRAP_COLUMN: usize = 70;
const DATA_BYTES_IN_A_LINE: usize = 32;

struct Writer {
    text: String,
    dialect: Dialect,
}

pub(super) fn document(map: &Map, dialect: Dialect) -> String {
    let mut writer = Writer { text: format!("--- !{TAG}\n"), dialect };
    writer.map(map, 0);
    writer.text + "...\n"
}

impl Writer {
    fn pad(&mut self, count: usize) {
        const SPACES: &str = "                                ";
        (0..count).step_by(SPACES.len()).for_each(|done| self.text += &SPACES[..SPACES.len().min(count - done)]);
    }

    /// The first key goes where the text stands, which is at `indent`.
    fn map(&mut self, map: &[(&str, Value)], indent: usize) {
        for (at, (key, value)) in map.iter().enumerate() {
            self.pad(if at == 0 { 0 } else { indent });
            self.entry(key, value, indent);
        }
    }

    fn entry(&mut self, key: &str, value: &Value, indent: usize) {
        if let Value::Remark(value) = value {
            let mut inner = Writer { text: String::new(), dialect: self.dialect };
            inner.entry(key, value, 0);
            self.text +=
                "# These fields would not give back the same bytes. To edit them, use them in place of 'Data'.\n";
            return inner.text.lines().for_each(|line| _ = writeln!(self.text, "{:indent$}# {line}", ""));
        }
        self.text.extend([key, ":"]);
        match value {
            Value::Map(map) => {
                self.text.push('\n');
                self.pad(indent + 2);
                self.map(map, indent + 2);
            }
            Value::List(items) if !items.is_empty() => {
                self.text.push('\n');
                for item in items {
                    self.pad(indent + 2);
                    self.text += "- ";
                    if let Value::Map(map) = item { self.map(map, indent + 4) } else { self.line(item, indent + 4) }
                }
            }
            Value::Data(bytes) => {
                self.text += " |\n";
                for line in bytes.chunks(DATA_BYTES_IN_A_LINE) {
                    self.pad(indent + 2);
                    self.text.extend([&hex_digits(line), "\n"]);
                }
            }
            _ => {
                let padding = KEY_WIDTH.saturating_sub(key.len()).max(1);
                self.pad(padding);
                self.line(value, indent + key.len() + 1 + padding);
            }
        }
    }

    /// A scalar or a row that starts at `column`, and the end of its line.
    fn line(&mut self, value: &Value, column: usize) {
        match value {
            Value::Row(items) => self.row(items, column, Self::scalar),
            Value::Bytes(bytes) => self.row(bytes, column, Self::byte),
            scalar => self.scalar(scalar),
        }
        self.text.push('\n');
    }

    fn row<T>(&mut self, items: &[T], column: usize, write: impl Fn(&mut Self, &T)) {
        let mut line_start = self.text.len() - column;
        self.text += "[ ";
        for (at, item) in items.iter().enumerate() {
            if at > 0 {
                self.text += ", ";
            }
            if self.text.len() - line_start > WRAP_COLUMN {
                self.text.push('\n');
                line_start = self.text.len();
                self.pad(column + 2);
            }
            write(self, item);
        }
        self.text += " ]";
    }

    #[inline]
    fn byte(&mut self, &byte: &u8) {
        self.text += "0x";
        if byte > 0xF {
            self.text.push(hex_digit(byte >> 4));
        }
        self.text.push(hex_digit(byte));
    }

    fn scalar(&mut self, value: &Value) {
        let text = &mut self.text;
        let _ = match *value {
            Value::Bool(value) => write!(text, "{value}"),
            Value::Number(value) => write!(text, "{value}"),
            Value::Hex(value) => write!(text, "{value:#X}"),
            Value::Float(value) if self.dialect == Dialect::Llvm => text.write_str(&six_digits(value)),
            Value::Float(value) => write!(text, "{value:?}"),
            Value::Word(word) => text.write_str(word),
            Value::Text(ref value) => text.write_str(&quoted(value)),
            _ => text.write_str("[]"),
        };
    }
}

/// C's `%g`.
fn six_digits(value: f32) -> String {
    let scientific = format!("{:.5e}", f64::from(value));
    let Some((digits, exponent)) = scientific.split_once('e') else { return scientific.to_lowercase() };
    let exponent: i32 = exponent.parse().expect("Rust wrote it");
    let trimmed = |digits: &str| {
        if digits.contains('.') { digits.trim_end_matches('0').trim_end_matches('.') } else { digits }.to_owned()
    };
    match exponent {
        -4..6 => trimmed(&format!("{:.*}", (5 - exponent) as usize, f64::from(value))),
        _ => format!("{}e{exponent:+03}", trimmed(digits)),
    }
}

/// Text as a scalar that reads back as the same text.
fn quoted(text: &str) -> String {
    if text.chars().any(|c| !matches!(c, ' '..='~')) {
        let escaped = text.chars().map(|c| match c {
            '"' | '\\' => format!("\\{c}"),
            ' '..='~' => c.to_string(),
            '\0'..='\u{FF}' => format!("\\x{:02X}", u32::from(c)),
            _ => format!("\\U{:08X}", u32::from(c)),
        });
        return format!("\"{}\"", String::from_iter(escaped));
    }
    let is_word = ["true", "false", "null", ".inf", ".nan"].iter().any(|word| text.eq_ignore_ascii_case(word));
    let is_number =
        text.starts_with(|c: char| !c.is_alphabetic()) && (text.parse::<f64>().is_ok() || text.starts_with("0x"));
    let is_plain = text.chars().all(|c| c.is_ascii_alphanumeric() || "_-^., ".contains(c))
        && !text.starts_with([' ', '-', ','])
        && !text.ends_with(' ');
    if is_plain && !text.is_empty() && !is_word && !is_number {
        text.to_owned()
    } else {
        format!("'{}'", text.replace('\'', "''"))
    }
}
