//! Mutations that usually get past the parser, so that the time goes to what lies behind it.

use std::ops::Range;
use std::sync::LazyLock;

use fastrand::Rng;
use libfuzzer_sys::fuzzer_mutate;

const EXTREMES: [&str; 16] = [
    "0",
    "1",
    "2",
    "3",
    "-1",
    "1u",
    "0.0",
    "1e38",
    "31",
    "32",
    "64",
    "65535",
    "65536",
    "2147483647",
    "0x80000000",
    "4294967295u",
];

/// The language's words, sorted, from the file that `WORDS` names.
static WORDS: LazyLock<Vec<String>> = LazyLock::new(|| {
    let text = std::env::var_os("WORDS").map(|path| std::fs::read_to_string(path).unwrap()).unwrap_or_default();
    let mut words: Vec<_> = text.split_whitespace().map(str::to_owned).collect();
    words.sort();
    words
});

fn is_word(token: &[u8]) -> bool {
    token[0].is_ascii_alphanumeric() || token[0] == b'_'
}

fn tokens(text: &[u8]) -> Vec<&[u8]> {
    text.chunk_by(|a, b| is_word(&[*a]) && is_word(&[*b]) || (*a, *b) == (b' ', b' ')).collect()
}

/// What follows the token at `mark`: one line, statement, argument or operand.
fn phrase(tokens: &[&[u8]], mark: usize) -> Range<usize> {
    let (start, mut depth) = (mark + 1, 0);
    let is_statement = b";{}".contains(&tokens[mark][0]);
    for (index, token) in tokens.iter().enumerate().skip(start) {
        match token[0] {
            b'\n' if tokens[mark] == b"\n" => return start..index + 1,
            _ if tokens[mark] == b"\n" => {}
            b'(' | b'[' | b'{' => depth += 1,
            b')' | b']' | b'}' if depth == 0 => return start..index,
            b'}' if depth == 1 && is_statement => return start..index + 1,
            b')' | b']' | b'}' => depth -= 1,
            b';' if depth == 0 && is_statement => return start..index + 1,
            b';' | b',' if depth == 0 && !is_statement => return start..index,
            _ => {}
        }
    }
    start..start
}

fn pick(random: &mut Rng, tokens: &[&[u8]], wanted: impl Fn(&[u8]) -> bool) -> Option<usize> {
    let start = random.usize(..tokens.len().max(1));
    (start..tokens.len()).chain(0..start).find(|&index| wanted(tokens[index]))
}

/// Deletes a phrase of `own`, replaces it with a like one of `other`, or puts that one before it.
fn graft(random: &mut Rng, own: &[&[u8]], other: &[&[u8]]) -> Option<Vec<u8>> {
    let marks = random.choice([&b";{}"[..], b"\n", b"(,=[+*"])?;
    let mut any = |tokens| pick(random, tokens, |token| marks.contains(&token[0])).map(|mark| phrase(tokens, mark));
    let (old, new) = (any(own)?, any(other)?);
    let (old, new) = random.choice([(old.clone(), 0..0), (old.start..old.start, new.clone()), (old, new)])?;
    Some([&own[..old.start], &other[new], &own[old.end..]].concat().concat())
}

/// Replaces one use of a word, or all, with another word of the text or the language, or with a number.
fn reword(random: &mut Rng, own: &[&[u8]]) -> Option<Vec<u8>> {
    let at = pick(random, own, is_word)?;
    let near = (WORDS.partition_point(|word| word.as_bytes() < own[at]) + random.usize(..24)).saturating_sub(12);
    let word = match random.u8(..6) {
        _ if own[at][0].is_ascii_digit() && random.bool() => random.choice(EXTREMES)?.into(),
        0 | 1 => own[pick(random, own, is_word)?].to_vec(),
        2 | 3 => WORDS.get(near)?.clone().into_bytes(),
        4 => random.choice(&*WORDS)?.clone().into_bytes(),
        _ => [random.choice(&*WORDS)?.as_bytes(), b" ", own[at]].concat(),
    };
    let everywhere = random.u8(..3) == 0;
    let replace = |(index, &token)| if index == at || everywhere && token == own[at] { &word[..] } else { token };
    Some(own.iter().enumerate().map(replace).collect::<Vec<_>>().concat())
}

fn store(bytes: Option<Vec<u8>>, out: &mut [u8]) -> Option<usize> {
    let bytes = bytes?;
    out.get_mut(..bytes.len())?.copy_from_slice(&bytes);
    Some(bytes.len())
}

pub fn text(data: &mut [u8], size: usize, most: usize, seed: u32) -> usize {
    let (random, own) = (&mut Rng::with_seed(seed.into()), tokens(&data[..size]));
    let mutated = match random.u8(..8) {
        0..3 => graft(random, &own, &own),
        3..7 => reword(random, &own),
        _ => None,
    };
    store(mutated, &mut data[..most]).unwrap_or_else(|| fuzzer_mutate(data, size, most))
}

pub fn cross_texts(left: &[u8], right: &[u8], out: &mut [u8], seed: u32) -> usize {
    store(graft(&mut Rng::with_seed(seed.into()), &tokens(left), &tokens(right)), out).unwrap_or(0)
}

/// Deletes, moves or copies an instruction, or changes its opcode, its length or an operand.
fn rewrite(random: &mut Rng, bytes: &[u8]) -> Option<Vec<u8>> {
    let words: Vec<u32> = bytes.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect();
    let (header, mut rest) = words.split_at_checked(5)?;
    let (mut header, mut instructions) = (header.to_vec(), Vec::new());
    while let Some(first) = rest.first() {
        let (instruction, after) = rest.split_at_checked((*first as usize >> 16).max(1))?;
        instructions.push(instruction.to_vec());
        rest = after;
    }
    let at = random.choice(0..instructions.len())?;
    let near = (at + random.usize(..24)).saturating_sub(16).min(instructions.len() - 1);
    let (other, own) = (instructions[near].clone(), &mut instructions[at]);
    let (operand, borrowed) = (random.choice(1..own.len()), *random.choice(&other[1..]).unwrap_or(&0));
    match random.u8(..12) {
        0..3 => own[operand?] = borrowed,
        3 => own[operand?] = random.choice(0..header[3])?,
        4 => own[operand?] = random.choice([0, 1, 2, 3, 32, 64, 1 << 31, u32::MAX])?,
        5 => own[0] = own[0].wrapping_add_signed(random.i32(-12..12)),
        6 if random.bool() => own.push(borrowed),
        6 => own.truncate(operand?),
        7 => own.clear(),
        8 => instructions.swap(at, near),
        9 => {
            // A copy needs a result id of its own.
            let mut copy = other;
            *copy.get_mut(random.usize(1..3))? = header[3];
            header[3] = header[3].wrapping_add(1);
            instructions.insert(at, copy);
        }
        _ => return None,
    }
    let counted = instructions.into_iter().filter(|it| !it.is_empty()).flat_map(|mut it| {
        it[0] = it[0] & 0xffff | (it.len() as u32) << 16;
        it
    });
    Some(header.into_iter().chain(counted).flat_map(u32::to_le_bytes).collect())
}

pub fn module(data: &mut [u8], size: usize, most: usize, seed: u32) -> usize {
    let mutated = rewrite(&mut Rng::with_seed(seed.into()), &data[..size]);
    store(mutated, &mut data[..most]).unwrap_or_else(|| fuzzer_mutate(data, size, most))
}
