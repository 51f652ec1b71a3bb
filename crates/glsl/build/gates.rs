//! Gates, and the tables of extensions and features that they refer to.

use crate::output::Output;
use crate::table::Row;

const STAGES: [&str; 14] = [
    "vert", "tesc", "tese", "geom", "frag", "comp", "task", "mesh", "rgen", "rint", "rahit", "rchit", "rmiss", "rcall",
];
const SEMANTICS: [(&str, &str); 5] =
    [("vulkan", "Vulkan"), ("opengl", "NotVulkan"), ("spirv", "Spirv"), ("nospirv", "NoSpirv"), ("relaxed", "Relaxed")];
const NEVER: u16 = 1000;

/// A `Gate` expression.
pub fn gate(output: &mut Output, text: &str) -> String {
    // For each profile: a range of versions, then a version from which it is there for good.
    let mut versions = [[NEVER, 0, NEVER]; 2];
    let (mut stages, mut semantics, mut extensions) = (0u16, "Any", Vec::new());
    let mut prerequisite = "None".to_owned();
    for word in text.split_whitespace() {
        let numbers = word.trim_start_matches("es").split("..").map(str::parse).collect::<Result<Vec<u16>, _>>();
        let profile = &mut versions[usize::from(word.starts_with("es"))];
        match numbers.as_deref() {
            Ok(&[first]) => profile[2] = first,
            Ok(&[first, last]) => (profile[0], profile[1]) = (first, last),
            _ if word.starts_with('&') => prerequisite = format!("Some({})", extension_variant(&word[1..])),
            _ if word.contains('_') => extensions.push(extension_variant(word)),
            _ => match STAGES.iter().position(|&stage| stage == word) {
                Some(stage) => stages |= 1 << stage,
                None => (_, semantics) = *SEMANTICS.iter().find(|&&(name, _)| name == word).expect(word),
            },
        }
    }
    if versions == [[NEVER, 0, NEVER]; 2] && extensions.is_empty() {
        versions = [[NEVER, 0, 0]; 2];
    }
    let stages = if stages == 0 { u16::MAX } else { stages };
    let list = output.intern("EXTENSION_LISTS: ExtensionList", format!("list(&[{}])", extensions.join(", ")));
    let row = format!(
        "GateRow {{ versions: {versions:?}, stages: {stages}, semantics: Needs::{semantics}, extensions: {list}, \
         prerequisite: {prerequisite} }}"
    );
    format!("Gate({})", output.intern("GATES: GateRow", row))
}

fn extension_variant(name: &str) -> String {
    format!("Extension::{}{name}", if name.starts_with(|first: char| first.is_ascii_digit()) { "_" } else { "" })
}

pub fn extensions(output: &mut Output, rows: &[Row]) {
    let mut variants = Vec::new();
    for row in rows {
        let (name, variant) = (format!("GL_{}", row.column(0)), extension_variant(row.column(0)));
        let (spirv, implied): (Vec<_>, Vec<_>) =
            row.column(2).split_whitespace().partition(|it| it.starts_with("spirv"));
        let spirv = spirv.first().map_or("1_0".to_owned(), |version| version["spirv".len()..].replace('.', "_"));
        let implied = output.run("IMPLIED: Extension", implied.into_iter().map(extension_variant).collect());
        let (text, defined) = (output.text(&name), gate(output, row.column(1)));
        let item = format!(
            "ExtensionRow {{ name: {text}, defined: {defined}, spirv: Version::V{spirv}, implied: {implied} }}"
        );
        output.run("EXTENSIONS: ExtensionRow", vec![item]);
        variants.push(variant["Extension::".len()..].to_owned());
        output.word(&name).extension = Some(variant);
    }
    output.enumeration("Extension", &variants);
}

pub fn features(output: &mut Output, rows: &[Row]) {
    for row in rows {
        let item = format!("({}, {})", output.text(row.column(1)), gate(output, row.column(2)));
        output.run("FEATURES: (Run, Gate)", vec![item]);
    }
    output.enumeration("Feature", &rows.iter().map(|row| row.column(0).to_owned()).collect::<Vec<_>>());
}
