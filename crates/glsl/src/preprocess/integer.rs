//! Plain 32-bit integers. Tables hold thousands of them, so a token carries the value rather than interned text.

use std::num::NonZeroU8;

/// What else is needed to spell a value as it was written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Spelling(NonZeroU8);

const HEX: u8 = 1 << 4;
const UPPER_CASE: u8 = 1 << 5;
const UNSIGNED: u8 = 1 << 6;

impl Spelling {
    /// The value of a decimal or hexadecimal integer, perhaps with a `u`; `None` for any other number.
    #[inline(always)]
    pub fn read(text: &[u8]) -> Option<(u32, Self)> {
        let (digits, unsigned) = text.strip_suffix(b"u").map_or((text, 0), |digits| (digits, UNSIGNED));
        let (value, form) = match digits {
            [b'0', b'x', digits @ ..] if (1..=8).contains(&digits.len()) => {
                let (value, cases) = digits.iter().fold((0, 0), |(value, cases), &byte| {
                    let digit = HEX_DIGITS[usize::from(byte)];
                    (value << 4 | u32::from(digit & 15), cases | digit)
                });
                (cases & MIXED != MIXED).then_some((value, HEX | cases & UPPER_CASE | digits.len() as u8))?
            }
            [b'0'] | [b'1'..=b'9', ..] if digits.len() <= 9 => {
                let append = |value, byte: &u8| byte.is_ascii_digit().then(|| value * 10 + u32::from(byte - b'0'));
                (digits.iter().try_fold(0, append)?, 1)
            }
            _ => return None,
        };
        Some((value, Self(NonZeroU8::new(form | unsigned)?)))
    }

    #[inline]
    pub fn is_unsigned(self) -> bool {
        self.0.get() & UNSIGNED != 0
    }

    pub fn spell(self, value: u32) -> String {
        let (width, suffix) = (usize::from(self.0.get() & 15), if self.is_unsigned() { "u" } else { "" });
        match self.0.get() & (HEX | UPPER_CASE) {
            0 => format!("{value}{suffix}"),
            HEX => format!("0x{value:0width$x}{suffix}"),
            _ => format!("0x{value:0width$X}{suffix}"),
        }
    }
}

const LOWER_CASE: u8 = 1 << 7;
const MIXED: u8 = LOWER_CASE | UPPER_CASE;

/// Each digit's value and case. What is no digit counts as mixed.
const HEX_DIGITS: [u8; 256] = {
    let (mut table, mut byte) = ([MIXED; 256], 0u8);
    while byte < 128 {
        table[byte as usize] = match byte {
            b'0'..=b'9' => byte - b'0',
            b'a'..=b'f' => (byte - b'a' + 10) | LOWER_CASE,
            b'A'..=b'F' => (byte - b'A' + 10) | UPPER_CASE,
            _ => MIXED,
        };
        byte += 1;
    }
    table
};
