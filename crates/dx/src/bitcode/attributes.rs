//! Attributes of functions, their results and their parameters.

use rustc_hash::FxHashMap;

use super::codes::block;
use super::stream::{Block, Record};
use super::text::{Listing, quoted};
use crate::Result;

/// The one kind of record that lists groups.
const LIST: u64 = 2;

/// The forms of an attribute in a group.
const KEYWORD: u64 = 0;
const KEYWORD_AND_NUMBER: u64 = 1;
const STRING: u64 = 3;
const STRING_AND_VALUE: u64 = 4;

/// What an attribute group is for: 0 is the result, and parameters count from 1.
pub(super) const FUNCTION: u64 = u32::MAX as u64;

const NAMES: &str = "none align alwaysinline byval inlinehint inreg minsize naked nest noalias nobuiltin nocapture \
    noduplicate noimplicitfloat noinline nonlazybind noredzone noreturn nounwind optsize readnone readonly returned \
    returns_twice signext alignstack ssp sspreq sspstrong sret sanitize_address sanitize_thread sanitize_memory uwtable \
    zeroext builtin cold optnone inalloca nonnull jumptable dereferenceable dereferenceable_or_null convergent \
    safestack argmemonly";

#[derive(Default)]
pub(super) struct Attributes {
    /// Each group's text.
    groups: FxHashMap<u64, String>,
    /// For a list's number and a slot, the group.
    slots: FxHashMap<(u64, u64), u64>,
    /// The groups that have been printed as `#N`, in order; and each one's `N`.
    numbered: Vec<u64>,
    numbers: FxHashMap<u64, usize>,
}

/// What comes before the first zero, and what comes after it.
fn until_nul(characters: &[u64]) -> (&[u64], &[u64]) {
    let mut halves = characters.splitn(2, |&character| character == 0);
    (halves.next().unwrap_or_default(), halves.next().unwrap_or_default())
}

fn group_text(record: Record, mut rest: &[u64], slot: u64) -> Result<String> {
    let mut words = Vec::new();
    while !rest.is_empty() {
        let (word, after) = match rest {
            [KEYWORD, key, after @ ..] => (record.choose(NAMES, *key, "an attribute")?.to_owned(), after),
            [KEYWORD_AND_NUMBER, key, value, after @ ..] => match record.choose(NAMES, *key, "an attribute")? {
                name @ ("align" | "alignstack") if slot == FUNCTION => (format!("{name}={value}"), after),
                "align" => (format!("align {value}"), after),
                name => (format!("{name}({value})"), after),
            },
            [STRING, strings @ ..] => {
                let (key, after) = until_nul(strings);
                (quoted(key), after)
            }
            [STRING_AND_VALUE, strings @ ..] => {
                let (key, strings) = until_nul(strings);
                let (value, after) = until_nul(strings);
                (format!("{}={}", quoted(key), quoted(value)), after)
            }
            _ => return Err(record.fault("an attribute group is malformed")),
        };
        words.push(word);
        rest = after;
    }
    Ok(words.join(" "))
}

impl Attributes {
    pub fn read(module: Block) -> Result<Self> {
        let (mut attributes, mut slot_of) = (Self::default(), FxHashMap::default());
        for record in module.records_in(block::PARAMATTR_GROUP) {
            let ([group, slot], rest) = record.split()?;
            attributes.groups.insert(group, group_text(record, rest, slot)?);
            slot_of.insert(group, slot);
        }
        for (list, record) in (1..).zip(module.records_in(block::PARAMATTR)) {
            if record.code != LIST {
                return Err(record.fault("these attributes are from an earlier LLVM than 3.7"));
            }
            for &group in record.operands {
                let slot =
                    slot_of.get(&group).ok_or_else(|| record.fault(format!("there is no attribute group {group}")))?;
                attributes.slots.insert((list, *slot), group);
            }
        }
        Ok(attributes)
    }

    pub fn text(&self, list: u64, slot: u64) -> Option<&str> {
        self.slots.get(&(list, slot)).map(|group| self.groups[group].as_str())
    }

    /// The attributes of a result or a parameter, after a space; those of a function, as ` #N`.
    pub fn print(&mut self, list: u64, slot: u64, out: &mut Listing) {
        let Some(&group) = self.slots.get(&(list, slot)) else { return };
        if slot != FUNCTION {
            return write!(out, " {}", self.groups[&group]);
        }
        let number = self.numbers.entry(group).or_insert_with(|| {
            self.numbered.push(group);
            self.numbered.len() - 1
        });
        write!(out, " #{number}");
    }

    pub fn print_groups(&self, out: &mut Listing) {
        for (number, group) in self.numbered.iter().enumerate() {
            writeln!(out, "{}attributes #{number} = {{ {} }}", if number == 0 { "\n" } else { "" }, self.groups[group]);
        }
    }
}
