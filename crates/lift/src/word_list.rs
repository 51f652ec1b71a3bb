//! A fixed set of words, such as those that a language reserves.

const FILTER_BITS: usize = 1 << 13;

/// Words in one string, which costs a program no pointer for each.
///
/// ```
/// static LOOPS: shadewright_lift::WordList = shadewright_lift::WordList::new("do for while");
///
/// assert!(["do", "for", "while"].iter().all(|word| LOOPS.contains(word)));
/// assert!(!["", "fo", "do for", "whiles"].iter().any(|word| LOOPS.contains(word)));
/// ```
pub struct WordList {
    words: &'static [u8],
    /// Has the bit for the hash of each word. Most names are in no list, and this tells so without a search.
    filter: [u8; FILTER_BITS / 8],
}

/// The byte of the filter that stands for `word`, and the bit in it.
const fn place_in_filter(mut word: &[u8]) -> (usize, u8) {
    let mut hash = 0usize;
    while let [byte, rest @ ..] = word {
        (hash, word) = (hash.wrapping_mul(31).wrapping_add(*byte as usize), rest);
    }
    (hash % FILTER_BITS / 8, 1 << (hash % 8))
}

impl WordList {
    /// `words` are sorted, with one space between each and the next.
    pub const fn new(words: &'static str) -> WordList {
        let (words, mut filter) = (words.as_bytes(), [0; FILTER_BITS / 8]);
        let (mut start, mut end) = (0, 0);
        while end <= words.len() {
            if end == words.len() || words[end] == b' ' {
                let (byte, bit) = place_in_filter(words.split_at(end).0.split_at(start).1);
                filter[byte] |= bit;
                start = end + 1;
            }
            end += 1;
        }
        WordList { words, filter }
    }

    /// Whether `word` is one of them.
    pub fn contains(&self, word: &str) -> bool {
        let (byte, bit) = place_in_filter(word.as_bytes());
        self.filter[byte] & bit != 0 && self.search(word.as_bytes())
    }

    /// A binary search among the bytes, each probe widened to the word that it falls in.
    fn search(&self, word: &[u8]) -> bool {
        let (words, is_space) = (self.words, |&byte: &u8| byte == b' ');
        let (mut low, mut high) = (0, words.len());
        while low < high {
            let middle = (low + high) / 2;
            let start = words[..middle].iter().rposition(is_space).map_or(0, |space| space + 1);
            let end = words[middle..].iter().position(is_space).map_or(words.len(), |space| middle + space);
            match words[start..end].iter().cmp(word) {
                std::cmp::Ordering::Equal => return true,
                std::cmp::Ordering::Less => low = end + 1,
                std::cmp::Ordering::Greater => high = start.saturating_sub(1),
            }
        }
        false
    }
}
