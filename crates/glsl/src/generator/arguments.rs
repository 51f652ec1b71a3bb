//! Where a call's arguments come from, and where its results go. Each method declares what its expression needs.

use shadewright_eval::Scalar;
use shadewright_spirv::Dim;

use super::call::Call;
use super::{Writer, irregular};

use crate::tables::{Extension, Mode, Pattern, Role, Special};
use crate::types::{Image, ImageClass, Type};

/// How deep branches and arithmetic nest in an argument.
const DEPTH: u32 = 2;

/// Whether a scalar is one of the floats that can only be converted and stored.
pub fn is_encoded(scalar: Scalar) -> bool {
    scalar.is_float() && !matches!(scalar, Scalar::F16 | Scalar::F32 | Scalar::F64)
}

impl Writer {
    pub(super) fn argument(&mut self, call: &Call, position: usize) -> String {
        if let Some(argument) = self.irregular_argument(call, position) {
            return argument;
        }
        let parameter = call.row.parameter(position);
        let ty = call.ty(parameter.pattern).unwrap_or_else(|| panic!("no argument {position} for `{}`", call.name));
        let is_fixed = matches!(parameter.pattern, Pattern::Role(Role::Offset | Role::Comp));
        match (parameter.mode, ty) {
            (_, Type::Image(image)) => self.image(call, image),
            (_, Type::AccelerationStructure | Type::AtomicUint) => self.descriptor("", ty),
            (_, Type::RayQuery | Type::HitObjectNV | Type::HitObjectEXT) => self.ray_state(ty),
            (Mode::Const, _) => self.literal(ty, 0),
            _ if is_fixed => self.literal(ty, 1),
            (Mode::In, _) => self.value(ty, DEPTH),
            (Mode::Ref, _) if call.row.special == Special::Interpolate => self.fragment_input(call, ty),
            (Mode::Ref, _) => self.memory(ty, true),
            _ => self.destination(ty),
        }
    }

    /// A statement that keeps the call's result, so that no optimiser drops the call.
    pub(super) fn using_result(&mut self, call: &Call, expression: String) -> String {
        match call.ty(call.row.result) {
            Some(ty @ Type::Numeric(_)) => format!("{} = {expression};", self.memory(ty, false)),
            _ => expression + ";",
        }
    }

    /// A type's name, with a precision if it can have one.
    fn declared(&mut self, ty: Type) -> String {
        let has_precision = match ty {
            Type::Numeric(shape) => matches!(shape.scalar, Scalar::F32 | Scalar::I32 | Scalar::U32),
            other => matches!(other, Type::Image(_)),
        };
        let precision = if has_precision { self.pick(&["highp ", "highp ", "mediump ", "lowp "]) } else { "" };
        format!("{precision}{}", self.type_name(ty))
    }

    fn literal(&mut self, ty: Type, number: i32) -> String {
        let is_float = matches!(ty, Type::Numeric(shape) if is_encoded(shape.scalar));
        format!("{}({number}{})", self.type_name(ty), if is_float { ".0" } else { "" })
    }

    /// Any expression of a numeric type.
    fn value(&mut self, ty: Type, depth: u32) -> String {
        let is_number = matches!(ty, Type::Numeric(it) if it.scalar != Scalar::Bool && !is_encoded(it.scalar));
        match self.random.u8(..if depth == 0 { 3 } else { 7 }) {
            0 => self.memory(ty, false),
            1 => {
                let (declared, value) = (self.declared(ty), self.memory(ty, false));
                self.local(&declared, Some(&value))
            }
            2 => {
                let (declared, value, number) = (self.declared(ty), self.memory(ty, false), self.number());
                self.global(format_args!("{declared} get{number}() {{ return {value}; }}"));
                format!("get{number}()")
            }
            3 if is_number => format!("({} + {})", self.value(ty, depth - 1), self.literal(ty, 1)),
            4 if is_number => {
                format!("({} * {})", self.value(ty, depth - 1), self.value(Type::scalar(scalar_of(ty)), 0))
            }
            _ => {
                let condition = self.pick(&["control.which > 1", "control.which > 1 && control.which < 9"]);
                format!("({condition} ? {} : {})", self.value(ty, depth - 1), self.value(ty, depth - 1))
            }
        }
    }

    /// A local variable where the call is made: one of `main`, or a parameter of the helper.
    pub(super) fn local(&mut self, declared: &str, value: Option<&str>) -> String {
        let name = format!("local{}", self.number());
        self.locals += &format!("    {declared} {name}{};\n", value.map_or(String::new(), |it| format!(" = {it}")));
        let mode = if value.is_some() { "" } else { "inout " };
        self.parameters.iter_mut().for_each(|all| all.push((format!("{mode}{declared} {name}"), name.clone())));
        name
    }

    fn destination(&mut self, ty: Type) -> String {
        if self.random.bool() {
            return self.memory(ty, false);
        }
        let declared = self.declared(ty);
        self.local(&declared, None)
    }

    /// A variable that any function can read and write. If `is_shared`, other invocations can too.
    fn memory(&mut self, ty: Type, is_shared: bool) -> String {
        let (declared, number) = (self.declared(ty), self.number());
        let (is_vulkan, is_es) = (self.dialect.is_vulkan(), self.dialect.is_es());
        let qualifier = self.pick(&["", "", "coherent ", "restrict "]);
        let is_unstorable =
            scalar_of(ty).width() < 8 && scalar_of(ty) != Scalar::Bool || !is_vulkan && scalar_of(ty).width() < 32;
        match self.random.u8(..5) {
            choice if !is_shared && (choice == 0 || is_unstorable) => {
                self.global(format_args!("{declared} private{number};"));
                format!("private{number}")
            }
            1 if self.dialect.stage.has_workgroups() => {
                self.global(format_args!("shared {declared} shared{number}[2];"));
                format!("shared{number}[control.which]")
            }
            2 if is_vulkan => {
                self.enable(Extension::EXT_buffer_reference);
                self.global(format_args!(
                    "layout(buffer_reference, std430) {qualifier}buffer Far{number} {{ {declared} at; }};\n\
                     layout(binding = {number}, std140) uniform Near{number} {{ Far{number} far{number}; }};"
                ));
                format!("far{number}.at")
            }
            3 if is_vulkan && !is_es => {
                self.global(format_args!(
                    "layout(binding = {number}) {qualifier}buffer Many{number} {{ {declared} at; }} many{number}[4];"
                ));
                format!("many{number}[{}].at", self.index())
            }
            _ => {
                self.global(format_args!("layout(binding = {number}, std430) {qualifier}buffer Block{number} {{ {declared} member{number}; }};"));
                format!("member{number}")
            }
        }
    }

    /// An index into an array of descriptors.
    fn index(&mut self) -> &'static str {
        if !self.dialect.is_vulkan() || self.random.bool() {
            return self.pick(&["1", "control.which"]);
        }
        self.enable(Extension::EXT_nonuniform_qualifier);
        self.pick(&["nonuniformEXT(control.which)", "nonuniformEXT(control.which) + 1"])
    }

    fn fragment_input(&mut self, call: &Call, ty: Type) -> String {
        let (declared, number) = (self.declared(ty), self.number());
        let interpolation = match scalar_of(ty) {
            _ if call.name.ends_with("AMD") => "__explicitInterpAMD",
            Scalar::F64 => "flat",
            _ => "",
        };
        self.global(format_args!("layout(location = 0) {interpolation} in {declared} input{number}[2];"));
        format!("input{number}[1]")
    }

    /// A uniform handle: by itself or in an array, and perhaps passed to the helper. `layout` ends with a comma.
    fn descriptor(&mut self, layout: &str, ty: Type) -> String {
        let (declared, number) = (self.declared(ty), self.number());
        let is_storage = matches!(ty, Type::Image(it) if it.class == ImageClass::Image && !it.shape.is_attachment());
        let is_array = self.random.bool();
        let (binding, length) = (if ty == Type::AtomicUint { 0 } else { number }, if is_array { "[4]" } else { "" });
        let access = if is_storage { self.pick(&["", "coherent ", "restrict "]) } else { "" };
        self.global(format_args!(
            "layout({layout}binding = {binding}) {access}uniform {declared} handle{number}{length};"
        ));
        let (name, index) =
            (format!("handle{number}"), if is_array { format!("[{}]", self.index()) } else { String::new() });
        // A parameter cannot state a format, which most uses of a storage image need.
        let passes_array = self.random.bool();
        match self.parameters.as_mut().filter(|_| !is_storage) {
            Some(all) if passes_array => all.push((format!("{declared} passed{number}{length}"), name)),
            Some(all) => {
                all.push((format!("{declared} passed{number}"), name + &index));
                return format!("passed{number}");
            }
            None => return name + &index,
        }
        format!("passed{number}{index}")
    }

    fn image(&mut self, call: &Call, image: Image) -> String {
        let ty = Type::Image(image);
        match image.class {
            ImageClass::Image if image.shape.dim() == Dim::TileImageDataEXT => {
                let name = self.type_name(ty);
                self.global(format_args!("layout(location = 0) tileImageEXT highp {name} attachment;"));
                "attachment".to_owned()
            }
            ImageClass::Image if image.shape.is_attachment() => self.descriptor("input_attachment_index = 0, ", ty),
            ImageClass::Image => self.descriptor(&format!("{}, ", irregular::format(call, image)), ty),
            ImageClass::Texture => {
                self.enable(Extension::EXT_samplerless_texture_functions);
                self.descriptor("", ty)
            }
            ImageClass::Sampler if self.dialect.is_vulkan() && self.random.bool() => {
                let texture =
                    self.descriptor("", Type::image(ImageClass::Texture, image.shape.unshadowed(), image.texel));
                let (kind, number) = (if image.shape.is_shadow() { "samplerShadow" } else { "sampler" }, self.number());
                self.global(format_args!("layout(binding = {number}) uniform highp {kind} filter{number};"));
                let combined = format!("{}({texture}, filter{number})", self.type_name(ty));
                let is_marked = self.dialect.is_on(Extension::EXT_nonuniform_qualifier) && self.random.bool();
                if is_marked { format!("nonuniformEXT({combined})") } else { combined }
            }
            ImageClass::Sampler => self.descriptor("", ty),
        }
    }

    fn ray_state(&mut self, ty: Type) -> String {
        let (name, number) = (self.type_name(ty), self.number());
        let (length, index) = self.pick(&[("", ""), ("[2]", "[1]"), ("[2]", "[control.which]")]);
        self.locals += &format!("    {name} state{number}{length};\n");
        let Some(all) = &mut self.parameters else { return format!("state{number}{index}") };
        all.push((format!("{name} passed{number}"), format!("state{number}{index}")));
        format!("passed{number}")
    }

    /// The suffix of the ray tracing keywords that are in force.
    pub(super) fn ray_vendor(&self) -> &'static str {
        if self.dialect.is_on(Extension::NV_ray_tracing) { "NV" } else { "EXT" }
    }
}

fn scalar_of(ty: Type) -> Scalar {
    if let Type::Numeric(shape) = ty { shape.scalar } else { Scalar::F32 }
}
