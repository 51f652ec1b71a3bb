//! Keywords, layout qualifiers, resources and built-in variables.

use crate::gates::gate;
use crate::output::Output;
use crate::table::Row;

pub fn keywords(output: &mut Output, rows: &[Row]) {
    for row in rows {
        let meaning = match row.column(1).split_once('(') {
            Some(("vector" | "matrix" | "sampler" | "texture" | "image", _)) => format!("Type({})", row.column(1)),
            Some((kind @ ("Jump" | "Storage" | "Precision"), rest)) => format!("{kind}({kind}::{rest}"),
            Some(("Spirv", rest)) => format!("Spirv(SpirvQualifier::{rest}"),
            _ => row.column(1).to_owned(),
        };
        let reserved = gate(output, if row.column(3).is_empty() { "999" } else { row.column(3) });
        let keyword = format!(
            "KeywordRow {{ meaning: Keyword::{meaning}, gate: {}, reserved: {reserved} }}",
            gate(output, row.column(2))
        );
        output.word(row.column(0)).keyword = Some(keyword);
        output.keywords.insert(row.column(0).to_owned(), meaning);
    }
}

/// The expression inside a keyword's meaning, if that is of this kind.
pub fn keyword_value<'a>(output: &'a Output, name: &str, kind: &str) -> Option<&'a str> {
    output.keywords.get(name)?.strip_prefix(kind)?.strip_prefix('(')?.strip_suffix(')')
}

pub fn layouts(output: &mut Output, rows: &[Row]) {
    for row in rows {
        let (key, value) = match row.column(1).split_once(" = ") {
            Some((key, value)) => (key, format!("Some({value})")),
            None => (row.column(1), "None".to_owned()),
        };
        assert_eq!(row.column(0).ends_with('='), value == "None", "{}", row.column(0));
        let targets: String =
            row.column(2).split_whitespace().map(|it| format!(".union(Targets::{})", it.to_uppercase())).collect();
        let gate = gate(output, row.column(3));
        let layout = format!(
            "LayoutRow {{ key: Key::{key}, value: {value}, targets: Targets::empty(){targets}, gate: {gate} }}"
        );
        output.word(row.column(0).trim_end_matches('=')).layouts.push(layout);
    }
}

pub fn resources(output: &mut Output, rows: &[Row]) {
    let items = rows.iter().map(|row| format!("({}, {})", output.text(row.column(0)), row.column(1))).collect();
    output.run("RESOURCES: (Run, i32)", items);
    output.enumeration("Resource", &rows.iter().map(|row| row.column(0).to_owned()).collect::<Vec<_>>());
}

pub fn variables(output: &mut Output, rows: &[Row]) {
    let mut groups: Vec<(String, Vec<String>)> = Vec::new();
    for row in rows {
        let words: Vec<_> = row.column(0).split_whitespace().collect();
        let [qualifiers @ .., ty, declarator] = &words[..] else { panic!("no type in {}", row.column(0)) };
        let (path, lengths) = declarator.split_once('[').unwrap_or((declarator, ""));
        let (owner, name) = path.split_once('.').map_or((None, path), |(owner, name)| (Some(owner), name));
        let ty = match groups.iter().position(|group| group.0 == *ty) {
            Some(group) => format!("RowType::Group({group})"),
            None => format!("RowType::Plain({})", keyword_value(output, ty, "Type").expect(ty)),
        };
        let lengths = lengths.split_terminator(']').map(|length| number(length.trim_start_matches('['))).collect();
        let values = row.column(1).strip_prefix('=').unwrap_or("").split_whitespace().map(number).collect();
        let built_in = match row.column(1) {
            name if name.is_empty() || name.starts_with('=') => "None".to_owned(),
            name => format!("Some(BuiltIn::{name})"),
        };
        let find = |kind: &str| qualifiers.iter().filter_map(|it| keyword_value(output, it, kind)).collect::<Vec<_>>();
        let flags: String = find("Flag").iter().map(|flag| format!(".union({flag})")).collect();
        let storage = find("Storage").first().unwrap_or(&"Storage::Global").to_string();
        let precision = find("Precision").first().unwrap_or(&"Precision::None").to_string();
        let variable = format!(
            "VariableRow {{ name: {}, ty: {ty}, lengths: {}, values: {}, storage: {storage}, precision: {precision}, \
             flags: Flags::empty(){flags}, built_in: {built_in}, gate: {}, is_member: {}, is_optional: {}, is_type: {} }}",
            output.text(name),
            output.run("NUMBERS: Number", lengths),
            output.run("NUMBERS: Number", values),
            gate(output, row.column(2)),
            owner.is_some(),
            qualifiers.contains(&"optional"),
            qualifiers.contains(&"type"),
        );
        // The members of `gl_PerVertex` can be named without an instance.
        if owner.is_none() || (owner == Some("gl_PerVertex") && !qualifiers.contains(&"optional")) {
            output.word(name).variables.push(variable.clone());
        }
        if let Some(owner) = owner {
            if groups.iter().all(|group| group.0 != owner) {
                groups.push((owner.to_owned(), Vec::new()));
            }
            groups.iter_mut().find(|group| group.0 == owner).expect("just added").1.push(variable);
        }
    }
    for (name, members) in groups {
        let group = format!("({}, {})", output.text(&name), output.run("MEMBERS: VariableRow", members));
        output.run("GROUPS: (Run, Run)", vec![group]);
    }
}

fn number(text: &str) -> String {
    match text.chars().next() {
        None => "Number::Unsized".to_owned(),
        Some(first) if first.is_ascii_alphabetic() => format!("Number::Resource(Resource::{text})"),
        Some(_) => format!("Number::Literal({text})"),
    }
}
