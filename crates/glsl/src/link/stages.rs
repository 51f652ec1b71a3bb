//! Matching the interfaces of stages.

use shadewright_source::Name;

use super::{Linked, fail, types_match};
use crate::check::is_arrayed;
use crate::options::Stage;
use crate::program::{Program, Usage, Variable};
use crate::qualifiers::{Key, Storage};
use crate::session::Session;
use crate::types::Type;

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
        for earlier in stages[..index].iter().map(|it| &it.program) {
            for variable in declared(later, Storage::is_resource) {
                let mut others = declared(earlier, |storage| storage == variable.qualifiers.storage);
                if let Some(other) = others.find(|it| {
                    public_name(earlier, it) == public_name(later, variable)
                        && !session.names[it.name].starts_with("gl_")
                }) {
                    compare(session, (earlier, other), (later, variable));
                }
            }
        }
        let is_rasterizing =
            |program: &&Program| program.dialect.stage < Stage::Fragment && later.dialect.stage <= Stage::Fragment;
        let Some(earlier) = stages[..index].last().map(|it| &it.program).filter(is_rasterizing) else { continue };
        for input in declared(later, |storage| storage == Storage::In) {
            let place = |it: &Variable| {
                it.qualifiers
                    .layout
                    .get(Key::Location)
                    .map(|location| (location, it.qualifiers.layout.get(Key::Component)))
            };
            let by_name = declared(earlier, |storage| storage == Storage::Out)
                .find(|it| public_name(earlier, it) == public_name(later, input));
            let is_placed = place(input).is_some()
                && declared(earlier, |storage| storage == Storage::Out).any(|it| place(it) == place(input));
            match by_name {
                Some(output) if !is_placed || place(output) == place(input) => {
                    compare(session, (earlier, output), (later, input))
                }
                None if session.options.validate_io && !is_placed && input.usage.contains(Usage::USED) => {
                    fail(
                        session,
                        later.dialect.stage,
                        Some(input.span),
                        &format!("the stage before has no output for `{}`", &session.names[input.name]),
                    );
                }
                _ => {}
            }
        }
    }
}

fn compare(session: &mut Session, (earlier, a): (&Program, &Variable), (later, b): (&Program, &Variable)) {
    let differs =
        |key| matches!((a.qualifiers.layout.get(key), b.qualifiers.layout.get(key)), (Some(x), Some(y)) if x != y);
    let is_uniform = a.qualifiers.storage.is_resource();
    let outgrows = |variable: &Variable, types: &crate::types::Types, other: Type| matches!(types.as_array(other), Some((_, crate::types::Length::Known(length))) if variable.implicit_length > length);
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
    if let Some((_, what)) = faults.iter().find(|fault| fault.0) {
        let message = format!(
            "`{}` has another {what} in the {} stage",
            &session.names[public_name(later, b)],
            earlier.dialect.stage.name()
        );
        fail(session, later.dialect.stage, Some(b.span), &message);
    }
}
