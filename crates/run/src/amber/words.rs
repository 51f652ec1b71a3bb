//! A script as words and lines. `#` starts a comment, and `\` joins a line to the next.

use std::fmt::Display;
use std::str::FromStr;

use crate::error::input;
use crate::{Error, Result};

#[derive(Clone)]
pub struct Words<'a> {
    rest: &'a str,
    /// The line of the last word taken.
    pub line: usize,
}

impl<'a> Words<'a> {
    pub fn new(text: &'a str) -> Words<'a> {
        Words { rest: text, line: 1 }
    }

    /// Takes the rest of the line and its end.
    fn take_line(&mut self) -> &'a str {
        let (line, rest) = self.rest.split_at(self.rest.find('\n').map_or(self.rest.len(), |end| end + 1));
        (self.rest, self.line) = (rest, self.line + usize::from(!rest.is_empty()));
        line
    }

    /// The next word of this line.
    pub fn next(&mut self) -> Option<&'a str> {
        loop {
            self.rest = self.rest.trim_start_matches(|c: char| c != '\n' && c.is_whitespace());
            let (word, rest) =
                self.rest.split_at(self.rest.find(|c: char| c.is_whitespace() || c == '#').unwrap_or(self.rest.len()));
            self.rest = rest;
            if word != "\\" {
                return (!word.is_empty()).then_some(word);
            }
            self.take_line();
        }
    }

    /// The next word, on this line or a later one.
    pub fn next_anywhere(&mut self) -> Option<&'a str> {
        loop {
            if let word @ Some(_) = self.next() {
                return word;
            } else if self.take_line().is_empty() {
                return None;
            }
        }
    }

    /// The next word of a block, or `None` at its `END`.
    pub fn next_in_block(&mut self) -> Result<Option<&'a str>> {
        self.next_anywhere().map(|word| (word != "END").then_some(word)).ok_or_else(|| input!("END is missing"))
    }

    pub fn peek(&self) -> Option<&'a str> {
        self.clone().next()
    }

    pub fn word(&mut self, what: impl Display) -> Result<&'a str> {
        self.next().ok_or_else(|| input!("expected {what} before the end of the line"))
    }

    pub fn accept(&mut self, keyword: &str) -> bool {
        self.peek() == Some(keyword) && self.next().is_some()
    }

    pub fn expect(&mut self, keyword: &str) -> Result<()> {
        self.word(keyword).and_then(|word| if word == keyword { Ok(()) } else { Err(unexpected(word, keyword)) })
    }

    pub fn end_of_line(&mut self) -> Result<()> {
        self.next().map_or(Ok(()), |word| Err(unexpected(word, "the end of the line")))
    }

    pub fn number<T: FromStr>(&mut self) -> Result<T> {
        let word = self.word("a number")?;
        parse_number(word).ok_or_else(|| unexpected(word, "a number in range"))
    }

    pub fn numbers<T: FromStr + Copy + Default, const N: usize>(&mut self) -> Result<[T; N]> {
        let mut numbers = [T::default(); N];
        numbers.iter_mut().try_for_each(|number| self.number().map(|value| *number = value)).map(|()| numbers)
    }

    /// A keyword, then a number.
    pub fn named<T: FromStr>(&mut self, keyword: &str) -> Result<T> {
        self.expect(keyword).and_then(|()| self.number())
    }

    /// The place of the next word among `choices`, which are separated by spaces.
    pub fn choice(&mut self, choices: &str) -> Result<usize> {
        let what = std::fmt::from_fn(|out| write!(out, "one of {}", choices.replace(' ', ", ")));
        let word = self.word(&what)?;
        choices.split(' ').position(|choice| choice.eq_ignore_ascii_case(word)).ok_or_else(|| unexpected(word, &what))
    }

    pub fn switch(&mut self) -> Result<bool> {
        self.choice("off on").map(|choice| choice == 1)
    }

    /// The lines after this one, as they are, up to one that starts with `END`; and the number of the first.
    pub fn text_block(&mut self) -> Result<(&'a str, usize)> {
        self.end_of_line()?;
        self.take_line();
        let start = self.clone();
        loop {
            let text = &start.rest[..start.rest.len() - self.rest.len()];
            if self.accept("END") {
                return Ok((text, start.line));
            } else if self.take_line().is_empty() {
                *self = start;
                return Err(input!("END is missing"));
            }
        }
    }
}

pub fn parse_number<T: FromStr>(word: &str) -> Option<T> {
    match word.strip_prefix("0x") {
        Some(digits) => u64::from_str_radix(digits, 16).ok()?.to_string().parse().ok(),
        None => word.parse().ok(),
    }
}

pub fn unexpected(word: &str, wanted: impl Display) -> Error {
    input!("expected {wanted}, not `{word:.60}`")
}
