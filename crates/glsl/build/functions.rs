//! Built-in functions.

use crate::gates::gate;
use crate::output::Output;
use crate::table::Row;
use crate::words::keyword_value;

const PATTERNS: [(&str, &str); 13] = [
    ("sampler", "Image(ImageClass::Sampler)"),
    ("texture", "Image(ImageClass::Texture)"),
    ("image", "Image(ImageClass::Image)"),
    ("coopmat", "Generic(Family::Matrix)"),
    ("coopmatNV", "Generic(Family::MatrixNV)"),
    ("coopvec", "Generic(Family::CooperativeVector)"),
    ("tensor", "Generic(Family::Tensor)"),
    ("tensorLayout", "Generic(Family::TensorLayout)"),
    ("tensorView", "Generic(Family::TensorView)"),
    ("any", "Any"),
    ("buffer", "AnyArray"),
    ("function", "Exact(Type::Function)"),
    ("string", "Exact(Type::String)"),
];
const FORMS: [&str; 7] = ["gen", "vec", "long", "mat", "square", "row", "transposed"];

pub fn functions(output: &mut Output, rows: &[Row]) {
    for row in rows {
        let (head, parameters) = row
            .column(0)
            .trim_end_matches(')')
            .split_once('(')
            .unwrap_or_else(|| panic!("no parameters: {}", row.column(0)));
        let (precision, result, name) = match head.split_whitespace().collect::<Vec<_>>()[..] {
            [precision, result, name] => {
                (keyword_value(output, precision, "Precision").expect(precision), result, name)
            }
            [result, name] => ("Precision::None", result, name),
            _ => panic!("no result type in {head}"),
        };
        let (precision, parameters) = (precision.to_owned(), list(parameters));
        let set: String = row.column(1).split_whitespace().map(|member| format!(" | 1 << {member} as u32")).collect();
        let overload = format!(
            "Overload {{ result: {}, precision: {precision}, required: {}, is_variadic: {}, parameters: {}, set: 0{set}, gate: {}, {} }}",
            pattern(output, result),
            parameters.iter().filter(|it| !it.ends_with(['?', '.'])).count(),
            parameters.last().is_some_and(|last| last.ends_with("...")),
            output.run("PARAMETERS: Parameter", parameters.iter().map(|it| parameter(output, it)).collect()),
            gate(output, row.column(2)),
            lowering(output, row.column(3)),
        );
        output.word(name).overloads.push(overload);
    }
}

fn list(text: &str) -> Vec<&str> {
    text.split(',').map(str::trim).filter(|item| !item.is_empty()).collect()
}

fn capitalized(word: &str) -> String {
    word[..1].to_uppercase() + &word[1..]
}

fn parameter(output: &Output, text: &str) -> String {
    let text = text.trim_end_matches(['?', '.']);
    let (mode, ty) = text.split_once(' ').unwrap_or(("in", text));
    format!(
        "Parameter {{ mode: Mode::{}, pattern: {} }}",
        capitalized(mode).replace("Inout", "InOut"),
        pattern(output, ty)
    )
}

fn pattern(output: &Output, text: &str) -> String {
    let component = |text: &str| match text {
        "T" => Some("Component::Row".to_owned()),
        "S" => Some("Component::Signed".to_owned()),
        "U" => Some("Component::Unsigned".to_owned()),
        _ => {
            let scalar = keyword_value(output, text.strip_prefix('<')?.strip_suffix('>')?, "Type")?;
            Some(format!("Component::Fixed({})", scalar.strip_prefix("vector(")?.split(',').next()?))
        }
    };
    let generic = FORMS.iter().find_map(|form| Some((form, component(text.strip_prefix(form)?)?)));
    let variant = if let Some((_, variant)) = PATTERNS.iter().find(|known| known.0 == text) {
        (*variant).to_owned()
    } else if let Some((form, component)) = generic {
        format!("Numeric({component}, Form::{})", capitalized(form))
    } else if let Some(size) = text.strip_prefix('T') {
        format!("Numeric(Component::Row, Form::Size({}))", if size.is_empty() { "1" } else { size })
    } else if let Some(argument) = text.strip_prefix('=') {
        format!("Same({})", position(argument))
    } else if let Some((element, length)) = text.split_once('[') {
        format!("Array({}, {})", keyword_value(output, element, "Type").expect(element), length.trim_end_matches(']'))
    } else if let Some(ty) = keyword_value(output, text, "Type") {
        format!("Exact({ty})")
    } else {
        format!("Role(Role::{})", capitalized(text))
    };
    format!("Pattern::{variant}")
}

fn position(letter: &str) -> u8 {
    assert_eq!(letter.len(), 1, "{letter} is not an argument");
    letter.as_bytes()[0] - b'a'
}

/// The fields of an `Overload` that say what it compiles to.
fn lowering(output: &mut Output, text: &str) -> String {
    let mut parts = text.split(" +");
    let call = parts.next().expect("a lowering").trim();
    let capabilities = parts.map(|name| format!("Capability::{}", name.trim())).collect();
    let (stores_to, call) =
        call.split_once(" = ").map_or((None, call), |(target, call)| (Some(position(target)), call));
    let (special, call) = call.split_once(':').unwrap_or(("None", call));
    let (names, operands) = call.trim_end_matches(')').split_once('(').unwrap_or((call, "a.."));
    let instruction = |name: &str| match (name.strip_prefix("Op"), name.parse::<u32>()) {
        _ if name.is_empty() => "Instruction::Core(Op::Nop)".to_owned(),
        (Some(op), _) => format!("Instruction::Core(Op::{op})"),
        (_, Ok(number)) => format!("Instruction::Vendor({number})"),
        _ => format!("Instruction::Glsl(GlslStd450::{name})"),
    };
    format!(
        "special: Special::{special}, stores_to: {stores_to:?}, instructions: {}, operands: {}, capabilities: {}",
        output.run("INSTRUCTIONS: Instruction", names.split('/').map(instruction).collect()),
        output.run("OPERANDS: Operand", list(operands).into_iter().map(operand).collect()),
        output.run("CAPABILITIES: Capability", capabilities),
    )
}

fn operand(text: &str) -> String {
    let variant = if let Some((kind, argument)) = text.split_once(' ') {
        format!("{}({})", capitalized(kind), position(argument))
    } else if let Some((storage, semantics)) = text.split_once('+') {
        format!("Semantics({}, {})", position(storage), position(semantics))
    } else if let Some(first) = text.strip_suffix("..") {
        format!("Rest({})", position(first))
    } else if let Some(literal) = text.strip_prefix('#') {
        format!("Literal({literal})")
    } else if let Some(constant) = text.strip_suffix('u') {
        format!("Constant({constant})")
    } else if text == "device" {
        "DeviceScope".to_owned()
    } else {
        format!("Argument({})", position(text))
    };
    format!("Operand::{variant}")
}
