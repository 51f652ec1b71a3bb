//! What a part says, as a tree that can be printed as YAML, as JSON or as tables.

/// Keys and values, in the order in which they are printed.
pub(crate) type Map<'a> = Vec<(&'static str, Value<'a>)>;

#[derive(Clone, Debug)]
pub(crate) enum Value<'a> {
    Bool(bool),
    Number(i64),
    Hex(u32),
    Float(f32),
    /// The name of an enumerant.
    Word(&'static str),
    Text(String),
    /// A list of hexadecimal numbers.
    Bytes(&'a [u8]),
    /// Hexadecimal digits with nothing between them.
    Data(&'a [u8]),
    /// A list that YAML shows on one line.
    Row(Vec<Value<'a>>),
    List(Vec<Value<'a>>),
    Map(Map<'a>),
    /// Shown to the reader of YAML, but not read back.
    Remark(Box<Value<'a>>),
}

impl From<usize> for Value<'_> {
    fn from(number: usize) -> Self {
        Self::Number(number as i64)
    }
}

impl<'a> Value<'a> {
    pub fn get(&self, key: &str) -> Option<&Value<'a>> {
        let Self::Map(map) = self else { return None };
        map.iter().find(|(known, _)| *known == key).map(|(_, value)| value)
    }
}

#[inline]
pub(crate) fn hex_digit(value: u8) -> char {
    b"0123456789ABCDEF"[usize::from(value & 15)].into()
}

#[inline]
pub(crate) fn hex_value(digit: u8) -> Option<u8> {
    char::from(digit).to_digit(16).map(|value| value as u8)
}

pub(crate) fn hex_digits(bytes: &[u8]) -> String {
    bytes.iter().flat_map(|&byte| [byte >> 4, byte]).map(hex_digit).collect()
}

pub(crate) fn object(map: &Map) -> serde_json::Value {
    map.iter().map(|(key, value)| (*key, json(value))).collect()
}

pub(crate) fn json(value: &Value) -> serde_json::Value {
    match value {
        Value::Bool(value) => (*value).into(),
        Value::Number(value) => (*value).into(),
        Value::Hex(value) => (*value).into(),
        Value::Float(value) => (*value).into(),
        Value::Word(word) => (*word).into(),
        Value::Text(text) => text.as_str().into(),
        Value::Bytes(bytes) | Value::Data(bytes) => hex_digits(bytes).into(),
        Value::Row(items) | Value::List(items) => items.iter().map(json).collect(),
        Value::Map(map) => object(map),
        Value::Remark(value) => json(value),
    }
}
