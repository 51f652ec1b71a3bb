//! The types of a buffer's elements, and the numbers in them.

use shadewright_source::limits::run::VALUE_WORDS;

use super::parser::Parser;
use super::words::{parse_number, unexpected};
use crate::error::{input, within};
use crate::format::{Channel, Numeric};
use crate::{Format, Result};

/// One number in an element. Normalised channels are written and compared as the integers that they are stored as.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Field {
    pub offset: usize,
    channel: Channel,
}

impl Field {
    fn new(offset: usize, bits: u8, numeric: Numeric) -> Field {
        let numeric = match numeric {
            Numeric::Sfloat => numeric,
            Numeric::Snorm | Numeric::Sscaled | Numeric::Sint => Numeric::Sint,
            _ => Numeric::Uint,
        };
        Field { offset, channel: Channel { letter: b'R', shift: 0, bits, numeric } }
    }

    pub fn is_float(self) -> bool {
        self.channel.numeric == Numeric::Sfloat
    }

    /// The bits that a word stands for. Hexadecimal gives them directly, and an integer wraps.
    pub fn parse(self, word: &str) -> Result<u64> {
        let bits = match parse_number::<i128>(word) {
            Some(integer) if !self.is_float() || word.starts_with("0x") => Some(integer as u64),
            _ => word
                .parse()
                .ok()
                .filter(|value: &f64| self.is_float() || value.fract() == 0.0)
                .map(|value| self.channel.encode(value)),
        };
        bits.map(|bits| bits & u64::MAX >> (64 - self.channel.bits))
            .ok_or_else(|| unexpected(word, if self.is_float() { "a number" } else { "an integer" }))
    }

    pub fn of_f64(self, value: f64) -> u64 {
        if self.is_float() { self.channel.encode(value) } else { value as i128 as u64 }
    }

    pub fn to_f64(self, bits: u64) -> f64 {
        self.channel.decode(bits)
    }

    /// An integer exactly, where a double would round.
    pub fn to_integer(self, bits: u64) -> Option<i128> {
        self.channel.scalar().filter(|_| !self.is_float()).map(|scalar| scalar.to_i128(bits))
    }

    pub fn show(self, bits: u64) -> String {
        match self.to_integer(bits) {
            Some(integer) => integer.to_string(),
            None if self.channel.bits == 64 => self.to_f64(bits).to_string(),
            None => (self.to_f64(bits) as f32).to_string(),
        }
    }

    pub fn read(self, bytes: &[u8]) -> Option<u64> {
        bytes
            .get(self.offset..)
            .filter(|rest| rest.len() >= self.channel.bytes().end)
            .map(|rest| self.channel.read(rest))
    }

    pub fn write(self, bytes: &mut [u8], bits: u64) {
        self.channel.write(&mut bytes[self.offset..], bits);
    }
}

/// A type, laid out.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Structure {
    fields: Vec<Field>,
    size: usize,
    alignment: usize,
    /// The texel or vertex format that it amounts to.
    pub format: Option<Format>,
}

impl Structure {
    pub fn of_format(format: Format) -> Structure {
        let field = |channel: &Channel| Field::new(channel.bytes().start, channel.bits, channel.numeric);
        let fields = if format.is_packed {
            vec![Field::new(0, 8 * format.size() as u8, Numeric::Uint)]
        } else {
            format.channels().iter().map(field).collect()
        };
        Structure { fields, size: format.size(), alignment: 1, format: Some(format) }
    }

    /// The bytes from one element of a buffer to the next.
    pub fn stride(&self) -> usize {
        self.size.next_multiple_of(self.alignment)
    }

    /// The fields of one element after another, from the byte `start` on.
    pub fn fields_from(&self, start: usize) -> impl Iterator<Item = Field> {
        let starts = std::iter::successors(Some(start), |start| start.checked_add(self.stride()));
        starts.flat_map(|start| {
            self.fields.iter().map(move |field| Field { offset: start.saturating_add(field.offset), ..*field })
        })
    }

    /// The fields that lie within `length` bytes.
    pub fn fields_in(&self, length: usize) -> impl Iterator<Item = Field> {
        self.fields_from(0).take(length / self.stride() * self.fields.len())
    }

    pub fn field_count(&self) -> usize {
        self.fields.len()
    }

    fn repeated(&self, count: usize, stride: Option<usize>, is_std140: bool) -> Result<Structure> {
        let alignment = if is_std140 { self.alignment.max(16) } else { self.alignment };
        let stride = stride.unwrap_or(self.size.next_multiple_of(alignment)).max(self.size);
        let size = 4 * within(VALUE_WORDS, (count as u64).saturating_mul(stride as u64).div_ceil(4))?;
        let element = Structure { size: stride, alignment: 1, ..self.clone() };
        Ok(Structure {
            fields: element.fields_from(0).take(count * self.fields.len()).collect(),
            size: size.min(count * stride),
            alignment,
            format: self.format.filter(|_| count == 1),
        })
    }
}

/// `float`, `vec3<int16>` or `mat2x4<double>`.
fn numeric_type(name: &str, is_std140: bool, matrix_stride: Option<usize>) -> Option<Structure> {
    let (shape, scalar) = name.strip_suffix('>').and_then(|name| name.split_once('<')).unwrap_or(("", name));
    let (bits, numeric, suffix) = match scalar {
        "float16" => (16, Numeric::Sfloat, "SFLOAT"),
        "float" => (32, Numeric::Sfloat, "SFLOAT"),
        "double" => (64, Numeric::Sfloat, "SFLOAT"),
        _ if scalar.starts_with('u') => (scalar.strip_prefix("uint")?.parse().ok()?, Numeric::Uint, "UINT"),
        _ => (scalar.strip_prefix("int")?.parse().ok()?, Numeric::Sint, "SINT"),
    };
    let (columns, rows) = match *shape.as_bytes() {
        [] => (None, 1),
        [b'v', b'e', b'c', rows @ b'2'..=b'4'] => (None, usize::from(rows - b'0')),
        [b'm', b'a', b't', columns @ b'2'..=b'4', b'x', rows @ b'2'..=b'4'] => {
            (Some(columns - b'0'), usize::from(rows - b'0'))
        }
        _ => return None,
    };
    let (channels, size) =
        ("RGBA".chars().take(rows).map(|letter| format!("{letter}{bits}")).collect::<String>(), usize::from(bits) / 8);
    let format = Some(Format::from_name(&format!("{channels}_{suffix}"))?);
    let vector = Structure {
        fields: (0..rows).map(|row| Field::new(row * size, bits, numeric)).collect(),
        size: rows * size,
        alignment: rows.next_power_of_two() * size,
        format,
    };
    columns.map_or(Some(vector.clone()), |columns| vector.repeated(columns.into(), matrix_stride, is_std140).ok())
}

impl Parser<'_> {
    /// The type that `name` spells, which may end in `[]` or `[N]`. `strides` are a structure member's own.
    pub fn data_type(
        &self,
        name: &str,
        is_std140: bool,
        [array_stride, matrix_stride]: [Option<usize>; 2],
    ) -> Result<Structure> {
        let (element, count) = name
            .strip_suffix(']')
            .and_then(|name| name.rsplit_once('['))
            .map_or((name, None), |(element, count)| (element, Some(count)));
        let built_in = numeric_type(element, is_std140, matrix_stride)
            .or_else(|| Format::from_name(element).map(Structure::of_format));
        let element = built_in
            .map_or_else(|| self.structures.find(element).map(|layouts| layouts[usize::from(is_std140)].clone()), Ok)?;
        match count {
            None => Ok(element),
            Some("") => element.repeated(1, array_stride, is_std140),
            Some(count) => element.repeated(
                count.parse().ok().filter(|&count| count > 0).ok_or_else(|| unexpected(count, "a length"))?,
                array_stride,
                is_std140,
            ),
        }
    }

    /// A `STRUCT`, in both layouts.
    pub fn structure(&mut self) -> Result<()> {
        let name = self.words.word("a name")?;
        let stride: Option<usize> = self.words.accept("STRIDE").then(|| self.words.number()).transpose()?;
        let mut layouts = [1, 16].map(|alignment| Structure { alignment, ..Structure::default() });
        while let Some(ty) = self.words.next_in_block()? {
            self.words.word("a member's name")?;
            let mut given = [None; 3];
            while self.words.peek().is_some() {
                let which = self.words.choice("OFFSET ARRAY_STRIDE MATRIX_STRIDE")?;
                given[which] = Some(self.words.number::<u32>()? as usize);
            }
            for (whole, is_std140) in layouts.iter_mut().zip([false, true]) {
                let member = self.data_type(ty, is_std140, [given[1], given[2]])?;
                let start = Some(given[0].unwrap_or(whole.size.next_multiple_of(member.alignment)))
                    .filter(|&start| start >= whole.size);
                let start = start.ok_or_else(|| input!("a member overlaps the one before it"))?;
                within(VALUE_WORDS, (start + member.size) as u64 / 4)?;
                whole.fields.extend(member.fields_from(start).take(member.fields.len()));
                (whole.size, whole.alignment) = (start + member.size, whole.alignment.max(member.alignment));
            }
        }
        for whole in &mut layouts {
            let size = Some(stride.unwrap_or(whole.stride()))
                .filter(|&size| size >= whole.size && size <= 4 * VALUE_WORDS.most && !whole.fields.is_empty());
            whole.size = size.ok_or_else(|| input!("a structure needs members, and a stride that holds them"))?;
        }
        self.structures.add(name, layouts)
    }
}
