//! Reads a table: comments, definitions and alternatives. See `tables/README.md`.

#[derive(Default)]
pub struct Reader {
    /// Longest name first, since a name may run straight into the text after it.
    definitions: Vec<(String, String)>,
}

/// The columns of one row.
pub struct Row(Vec<String>);

impl Row {
    /// A column that is left out is empty.
    pub fn column(&self, index: usize) -> &str {
        self.0.get(index).map_or("", String::as_str)
    }
}

impl Reader {
    pub fn read(&mut self, name: &str) -> Vec<Row> {
        let text = std::fs::read_to_string(format!("tables/{name}.txt")).expect(name);
        let mut rows = Vec::new();
        for line in text.lines().map(|line| line.split("//").next().unwrap_or("").trim()) {
            let definition = line.split_once(" = ").filter(|(name, _)| name.starts_with('$') && !name.contains(' '));
            if let Some((name, text)) = definition {
                assert!(self.definitions.iter().all(|known| known.0 != name), "{name} is defined twice");
                self.definitions.push((name.to_owned(), self.substitute(text)));
                self.definitions.sort_by_key(|(name, _)| std::cmp::Reverse(name.len()));
            } else if !line.is_empty() {
                let lines = expand(&self.substitute(line), '{', '}').into_iter().flat_map(|it| expand(&it, '[', ']'));
                rows.extend(lines.map(|line| Row(line.split(';').map(|column| column.trim().to_owned()).collect())));
            }
        }
        rows
    }

    fn substitute(&self, line: &str) -> String {
        let line = self.definitions.iter().fold(line.to_owned(), |line, (name, text)| line.replace(name, text));
        assert!(!line.contains('$'), "an undefined name in: {line}");
        line
    }
}

/// One line for each alternative in the brackets, which advance together. Brackets without `|` are plain text.
fn expand(line: &str, open: char, close: char) -> Vec<String> {
    let mut pieces: Vec<Vec<&str>> = Vec::new();
    let mut rest = line;
    while let Some((before, after)) = rest.split_once(open) {
        let (inside, after) = after.split_once(close).expect(line);
        if inside.contains('|') {
            pieces.extend([vec![before], inside.split('|').collect()]);
        } else {
            pieces.push(vec![&rest[..rest.len() - after.len()]]);
        }
        rest = after;
    }
    pieces.push(vec![rest]);
    let count = pieces.iter().map(Vec::len).max().unwrap_or(1);
    assert!(pieces.iter().all(|piece| [1, count].contains(&piece.len())), "unequal alternatives in: {line}");
    (0..count).map(|index| pieces.iter().map(|piece| piece[index % piece.len()]).collect()).collect()
}
