//! The generated file: arrays, the text that they point into, and the index of words.

use std::collections::BTreeMap;
use std::fmt::Write;

use crate::word_hash::{WORD_ID, WORD_SLOTS, word_slot};

/// What one word means, as Rust expressions.
#[derive(Default)]
pub struct Word {
    pub keyword: Option<String>,
    pub extension: Option<String>,
    pub overloads: Vec<String>,
    pub variables: Vec<String>,
    pub layouts: Vec<String>,
}

#[derive(Default)]
pub struct Output {
    pub words: BTreeMap<String, Word>,
    /// The meaning of each keyword, for tables that name types and qualifiers.
    pub keywords: BTreeMap<String, String>,
    pub code: String,
    text: String,
    arrays: BTreeMap<&'static str, Vec<String>>,
}

impl Output {
    pub fn word(&mut self, name: &str) -> &mut Word {
        self.words.entry(name.to_owned()).or_default()
    }

    /// Adds items to the array `NAME: Type`, and returns their `Run`.
    pub fn run(&mut self, array: &'static str, items: Vec<String>) -> String {
        let (all, count) = (self.arrays.entry(array).or_default(), items.len());
        all.extend(items);
        format!("Run::new({}, {count})", if count == 0 { 0 } else { all.len() - count })
    }

    /// The index of an item in an array, which holds it once.
    pub fn intern(&mut self, array: &'static str, item: String) -> usize {
        let all = self.arrays.entry(array).or_default();
        all.iter().position(|known| *known == item).unwrap_or_else(|| {
            all.push(item);
            all.len() - 1
        })
    }

    pub fn text(&mut self, text: &str) -> String {
        self.text.push_str(text);
        format!("Run::new({}, {})", self.text.len() - text.len(), text.len())
    }

    pub fn enumeration(&mut self, name: &str, variants: &[String]) {
        let (count, list) = (variants.len(), variants.join(", "));
        let all = variants.iter().map(|variant| format!("Self::{variant}, ")).collect::<String>();
        let derives = "#[derive(Clone, Copy, Debug, PartialEq, Eq)]";
        self.code += &format!(
            "{derives} pub enum {name} {{ {list} }}\nimpl {name} {{ pub const ALL: [Self; {count}] = [{all}]; }}\n"
        );
    }

    pub fn finish(mut self) -> String {
        let mut slots = vec![0; WORD_SLOTS];
        for (index, (name, word)) in std::mem::take(&mut self.words).into_iter().enumerate() {
            let (first, tag) = word_slot(name.as_bytes());
            let free = (first..).map(|slot| slot % WORD_SLOTS).find(|&slot| slots[slot] == 0);
            assert!(index < WORD_ID.into(), "too many words for WORD_ID");
            slots[free.expect("a free slot")] = usize::from(tag) | (index + 1);
            let optional = |value: Option<String>| value.map_or("None".to_owned(), |value| format!("Some({value})"));
            let word = format!(
                "Word {{ text: {}, keyword: {}, extension: {}, overloads: {}, variables: {}, layouts: {} }}",
                self.text(&name),
                optional(word.keyword),
                optional(word.extension),
                self.run("OVERLOADS: Overload", word.overloads),
                self.run("VARIABLES: VariableRow", word.variables),
                self.run("LAYOUTS: LayoutRow", word.layouts),
            );
            self.run("WORDS: Word", vec![word]);
        }
        self.run("WORD_INDEX: u16", slots.iter().map(usize::to_string).collect());
        for (array, items) in &self.arrays {
            let (name, ty) = array.split_once(": ").expect("NAME: Type");
            writeln!(self.code, "pub static {name}: [{ty}; {}] = [\n{}\n];", items.len(), items.join(",\n")).unwrap();
        }
        format!("{}pub const TEXT: &str = {:?};\n", self.code, self.text)
    }
}
