//! What inputs and outputs may be, stage by stage.
//!
//! These are the rules for one declaration. Whether two stages agree is for [`crate::link`].

use shadewright_source::Span;

use super::{Checker, is_arrayed};
use crate::messages;
use crate::options::Stage;
use crate::program::Variable;
use crate::qualifiers::{Flags, Key, Storage};
use crate::tables::{Extension, Feature, Resource};
use crate::types::{Contents, Length, Type};

impl Checker<'_, '_> {
    /// Checks an input or output that is not a block.
    pub(super) fn check_varying(&mut self, variable: &mut Variable) {
        let (span, flags, is_input) =
            (variable.span, variable.qualifiers.flags, variable.qualifiers.storage == Storage::In);
        let (stage, is_es) = (self.dialect.stage, self.dialect.is_es());
        self.check_interface(variable);
        variable.ty = self.sized_per_view(variable.ty, flags, true, span);
        let ty = variable.ty;
        let (contents, element) = (self.types().contents(ty), self.types().innermost(ty));
        let is_nested_array = self.types().as_array(ty).is_some_and(|(inner, _)| inner.is_array());
        let is_struct = matches!(element, Type::Struct(_));
        let has_nested = match element {
            Type::Struct(id) => self.types().structs[id]
                .members
                .iter()
                .any(|it| self.types().contains(it.ty, Contents::STRUCT | Contents::ARRAY)),
            _ => false,
        };
        let is_qualified = flags.intersects(Flags::AUXILIARY | Flags::INTERPOLATION);
        self.check_varying_type(ty, flags, variable.qualifiers.storage, span);
        match (stage, is_input) {
            (Stage::Vertex, true) => {
                self.forbid_any(
                    span,
                    &[
                        (is_struct, messages::structure_vertex_input),
                        (is_qualified, messages::interpolated_vertex_input),
                    ],
                );
                self.require_if(ty.is_array(), Feature::VertexInputArray, span);
                self.require_if(contents.contains(Contents::DOUBLE), Feature::VertexInputDouble, span);
            }
            (Stage::Vertex, false) | (Stage::Fragment, true) => {
                self.require_if(is_struct, Feature::StructVarying, span);
                let is_compound = has_nested || is_nested_array || is_struct && ty.is_array();
                self.forbid(is_es && is_compound, span, messages::nested_varying);
            }
            (Stage::Fragment, false) => {
                self.forbid_any(
                    span,
                    &[
                        (is_struct || element.is_matrix(), messages::compound_fragment_output),
                        (is_qualified, messages::interpolated_fragment_output),
                        (
                            contents.contains(Contents::WIDE) && !self.dialect.is_on(Extension::NV_gpu_shader5),
                            messages::wide_fragment_output,
                        ),
                        (is_es && is_nested_array, messages::nested_fragment_output),
                    ],
                );
            }
            _ => {}
        }
    }

    /// The rules that variables and blocks share.
    pub(super) fn check_interface(&mut self, variable: &Variable) {
        let (stage, qualifiers, span) = (self.dialect.stage, &variable.qualifiers, variable.span);
        let (flags, is_input) = (qualifiers.flags, qualifiers.storage == Storage::In);
        let is_task_memory = flags.contains(Flags::PER_TASK);
        self.tolerate(stage.is_ray_tracing() && !is_input, span, messages::ray_tracing_output);
        let has_none =
            stage == Stage::Compute || (stage == Stage::Task || stage == Stage::Mesh && is_input) && !is_task_memory;
        if has_none && !self.dialect.is_on(Extension::EXT_spirv_intrinsics) {
            self.report(messages::stage_has_no_varyings(
                span,
                stage.name(),
                if is_input { "inputs" } else { "outputs" },
            ));
        }
        self.forbid_any(
            span,
            &[
                (flags.contains(Flags::PATCH) && is_input == (stage == Stage::TessControl), messages::misplaced_patch),
                (flags.contains(Flags::PATCH) && flags.intersects(Flags::INTERPOLATION), messages::interpolated_patch),
                (is_task_memory && is_input != (stage == Stage::Mesh), messages::misplaced_task_memory),
                (
                    is_arrayed(stage, qualifiers)
                        && !variable.ty.is_array()
                        && variable.ty != Type::Error
                        && !qualifiers.layout.has(Key::Passthrough),
                    messages::per_vertex_not_array,
                ),
            ],
        );
        self.check_invariant(flags, qualifiers.storage, span);
    }

    /// Whether a variable or a member would be interpolated, though its type cannot be.
    pub(super) fn lacks_flat(&self, ty: Type, flags: Flags, storage: Storage) -> bool {
        let is_interpolated = match (self.dialect.stage, storage) {
            (Stage::Fragment, Storage::In) => true,
            (Stage::Vertex, Storage::Out) => self.dialect.is_es() && self.dialect.version == 300,
            _ => false,
        };
        is_interpolated
            && self.types().contains(ty, Contents::INTEGER | Contents::DOUBLE)
            && !flags.intersects(Flags::FLAT | Flags::EXPLICIT | Flags::PER_VERTEX)
    }

    /// The rules for the type of a variable or of a block's member.
    pub(super) fn check_varying_type(&mut self, ty: Type, flags: Flags, storage: Storage, span: Span) {
        let contents = self.types().contents(ty);
        let is_discrete = contents.intersects(Contents::INTEGER | Contents::DOUBLE);
        self.forbid_any(
            span,
            &[
                (contents.contains(Contents::BOOL) && !flags.contains(Flags::PER_TASK), messages::bool_varying),
                (contents.contains(Contents::ENCODED), messages::encoded_float_varying),
                (contents.contains(Contents::REFERENCE), messages::reference_varying),
                (is_discrete && !self.dialect.at_least(130, 300), messages::integer_varying_too_early),
                (self.lacks_flat(ty, flags, storage), messages::not_flat),
            ],
        );
    }

    /// Gives a `perviewNV` array its view dimension, which follows the vertices' if `is_per_vertex`.
    pub(super) fn sized_per_view(&mut self, ty: Type, flags: Flags, is_per_vertex: bool, span: Span) -> Type {
        if !flags.contains(Flags::PER_VIEW) {
            return ty;
        }
        let outer = self.types().as_array(ty).filter(|_| is_per_vertex);
        let views = outer.map_or(ty, |(views, _)| views);
        let count = self.resource(Resource::MaxMeshViewCountNV) as u32;
        let fits = self
            .types()
            .as_array(views)
            .is_some_and(|(_, length)| length == Length::Unsized || length == Length::Known(count));
        self.forbid(!fits, span, messages::per_view_without_dimension);
        let views = self.program.types.resized(views, count);
        outer.map_or(views, |(_, length)| self.program.types.array(views, length))
    }
}
