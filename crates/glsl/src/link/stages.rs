//! Matching the interfaces of stages.
//!
//! Each stage has its own table of types, so types are compared by their structure.

use rustc_hash::{FxHashMap, FxHashSet};
use shadewright_source::Name;

use super::Linked;
use crate::check::is_arrayed;
use crate::messages;
use crate::options::Stage;
use crate::program::{Program, Usage, Variable};
use crate::qualifiers::{Key, Storage};
use crate::session::Session;
use crate::types::{Length, Type, Types};

/// The name by which other stages know a variable: for a block, the block's.
pub(super) fn public_name(program: &Program, variable: &Variable) -> Name {
    program.types.as_block(variable.ty).and_then(|id| program.types.structs[id].name).unwrap_or(variable.name)
}

fn declared(program: &Program, wanted: impl Fn(Storage) -> bool) -> impl Iterator<Item = &Variable> {
    let globals = program.globals.iter().map(|&id| &program.variables[id]);
    globals.filter(move |it| wanted(it.qualifiers.storage) && !it.usage.contains(Usage::PREDECLARED))
}

/// A variable's type for one vertex.
pub(super) fn per_vertex(program: &Program, variable: &Variable) -> Type {
    let array = program.types.as_array(variable.ty).filter(|_| is_arrayed(program.dialect.stage, &variable.qualifiers));
    array.map_or(variable.ty, |(element, _)| element)
}

/// `stages` are in pipeline order.
pub fn match_stages(session: &mut Session, stages: &[Linked]) {
    for (index, later) in stages.iter().map(|it| &it.program).enumerate() {
        for earlier in &stages[..index] {
            match_resources(session, &earlier.program, later);
        }
        if let Some(earlier) = stages[..index].last().filter(|_| later.dialect.stage <= Stage::Fragment) {
            match_varyings(session, &earlier.program, later);
        }
    }
}

fn match_resources(session: &mut Session, earlier: &Program, later: &Program) {
    let key = |program, it: &Variable| (it.qualifiers.storage, public_name(program, it));
    let is_own = |it: &&Variable| !session.names[it.name].starts_with("gl_");
    let others: FxHashMap<_, _> =
        declared(earlier, Storage::is_resource).filter(is_own).map(|it| (key(earlier, it), it)).collect();
    for variable in declared(later, Storage::is_resource) {
        if let Some(other) = others.get(&key(later, variable)) {
            compare(session, (earlier, other), (later, variable));
        }
    }
}

/// An input is fed by the output at its location, or else by that of its name.
fn match_varyings(session: &mut Session, earlier: &Program, later: &Program) {
    let place =
        |it: &Variable| Some((it.qualifiers.layout.get(Key::Location)?, it.qualifiers.layout.get(Key::Component)));
    let outputs = || declared(earlier, |storage| storage == Storage::Out);
    let named: FxHashMap<_, _> = outputs().map(|it| (public_name(earlier, it), it)).collect();
    let places: FxHashSet<_> = outputs().filter_map(place).collect();
    for input in declared(later, |storage| storage == Storage::In) {
        let is_placed = place(input).is_some_and(|it| places.contains(&it));
        match named.get(&public_name(later, input)) {
            Some(output) if !is_placed || place(output) == place(input) => {
                compare(session, (earlier, output), (later, input))
            }
            None if session.options.validate_io && !is_placed && input.usage.contains(Usage::USED) => {
                let error = messages::input_without_output(later.dialect.stage, &session.names[input.name]);
                session.report(error.at(input.span));
            }
            _ => {}
        }
    }
}

fn compare(session: &mut Session, (earlier, a): (&Program, &Variable), (later, b): (&Program, &Variable)) {
    let differs =
        |key| matches!((a.qualifiers.layout.get(key), b.qualifiers.layout.get(key)), (Some(x), Some(y)) if x != y);
    let is_uniform = a.qualifiers.storage.is_resource();
    let outgrows = |variable: &Variable, types: &Types, other: Type| match types.as_array(other) {
        Some((_, Length::Known(length))) => variable.implicit_length > length,
        _ => false,
    };
    let faults = [
        (
            outgrows(a, &later.types, per_vertex(later, b))
                || outgrows(b, &earlier.types, per_vertex(earlier, a))
                    && !is_arrayed(later.dialect.stage, &b.qualifiers),
            "length",
        ),
        (!types_match(&earlier.types, per_vertex(earlier, a), &later.types, per_vertex(later, b)), "type"),
        (is_uniform && later.dialect.is_es() && a.qualifiers.precision != b.qualifiers.precision, "precision"),
        ([Key::Location, Key::Binding, Key::Set, Key::Packing, Key::Format].into_iter().any(differs), "layout"),
    ];
    if let Some((_, what)) = faults.iter().find(|&&(differs, _)| differs) {
        let (name, other) = (&session.names[public_name(later, b)], earlier.dialect.stage.name());
        session.report(messages::stages_differ(later.dialect.stage, name, what, other).at(b.span));
    }
}

/// Whether two declarations, perhaps of two stages, have the same type. An unsized array matches any length.
pub fn types_match(left: &Types, a: Type, right: &Types, b: Type) -> bool {
    match (a, b, left.as_array(a).zip(right.as_array(b))) {
        (.., Some(((a, m), (b, n)))) => {
            (m.or_default() == n.or_default() || m == Length::Unsized || n == Length::Unsized)
                && types_match(left, a, right, b)
        }
        (Type::Struct(a), Type::Struct(b), _) if !std::ptr::eq(left, right) || a != b => {
            let (a, b) = (&left.structs[a].members, &right.structs[b].members);
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| a.name == b.name && types_match(left, a.ty, right, b.ty))
        }
        (Type::Reference(a), Type::Reference(b), _) => left.structs[a].name == right.structs[b].name,
        (Type::Generic(_), Type::Generic(_), _) => left.as_generic(a) == right.as_generic(b),
        _ => a == b || a == Type::Error || b == Type::Error,
    }
}
