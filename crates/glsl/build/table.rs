//! Reads a table: comments, definitions and alternatives. See `tables/README.md`.

use std::collections::HashMap;

/// Reads one table after another. What an earlier table defines, a later one can use.
#[derive(Default)]
pub struct Reader {
    /// By name, without the `$`.
    definitions: HashMap<String, String>,
}

/// The columns of one row.
pub struct Row(Vec<String>);

impl Row {
    fn new(line: &str) -> Self {
        Self(line.split(';').map(|column| column.trim().to_owned()).collect())
    }

    /// A column that is left out is empty.
    pub fn column(&self, index: usize) -> &str {
        self.0.get(index).map_or("", String::as_str)
    }

    /// What the row is about: the last word of its first column, before any parameters or lengths.
    fn name(&self) -> Option<&str> {
        self.column(0).split('(').next()?.split_whitespace().last()?.split('[').next()
    }
}

impl Reader {
    /// The rows of `tables/NAME.txt`, with definitions replaced and alternatives spelt out.
    pub fn read(&mut self, name: &str) -> Vec<Row> {
        let text = std::fs::read_to_string(format!("tables/{name}.txt")).expect(name);
        let mut rows = Vec::new();
        for line in text.lines().map(|line| line.split("//").next().unwrap_or("").trim()) {
            if let Some((name, text)) = line.strip_prefix('$').and_then(|line| line.split_once(" = ")) {
                let earlier = self.definitions.insert(name.to_owned(), self.substitute(text));
                assert!(earlier.is_none(), "${name} is defined twice");
            } else if !line.is_empty() {
                let variants: Vec<_> = expand(&self.substitute(line)).iter().map(|line| Row::new(line)).collect();
                let is_findable = variants.iter().all(|it| it.name() == variants[0].name());
                assert!(is_findable, "a line is for one name, so that a search finds it: {line}");
                rows.extend(variants);
            }
        }
        rows
    }

    fn substitute(&self, line: &str) -> String {
        let mut pieces = line.split('$');
        let start = pieces.next().unwrap_or("").to_owned();
        pieces.fold(start, |done, piece| {
            let rest = piece.trim_start_matches(|it: char| it.is_ascii_alphanumeric() || it == '_');
            let name = &piece[..piece.len() - rest.len()];
            done + self.definitions.get(name).unwrap_or_else(|| panic!("${name} is not defined: {line}")) + rest
        })
    }
}

/// One line for each alternative in the braces, which all advance together.
fn expand(line: &str) -> Vec<String> {
    let pieces: Vec<Vec<&str>> = line.split(['{', '}']).map(|piece| piece.split('|').collect()).collect();
    let count = pieces.iter().map(Vec::len).max().unwrap_or(1);
    assert!(pieces.iter().all(|piece| [1, count].contains(&piece.len())), "unequal alternatives in: {line}");
    (0..count).map(|index| pieces.iter().map(|piece| piece[index % piece.len()]).collect()).collect()
}
