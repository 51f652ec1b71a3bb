//! What a module declares for its host, in WGSL's own terms: enough to make WebGPU's bind group layouts, to fill its
//! buffers and to set its overrides.
//!
//! SPIR-V cannot say all of this. It has one kind of sampler, gives every specialisation constant a default, and for
//! Vulkan some uniforms must be declared in pieces. So these facts come from the checker, not from the module.
//!
//! ```
//! use shadewright_wgsl::declarations::{Resource, declarations};
//!
//! let facts = declarations("@group(0) @binding(1) var tester: sampler_comparison;", &Default::default()).unwrap();
//! assert_eq!(facts.bindings[0].resource, Resource::Sampler { is_comparison: true });
//! ```

use rustc_hash::{FxHashMap, FxHashSet};
use shadewright_source::{Diagnostic, Idx};

use crate::Options;
use crate::check::{self, Settled};
use crate::module::{self, Io, Module, Root, VariableId};
use crate::syntax::{self, ExprKind, Ident};
pub use crate::types::TexelFormat;
use crate::types::{Count, Dimension, Kind, Texture, TextureKind, Type};
use crate::words::Space;
pub use crate::words::{Access, BuiltinValue, Stage};

/// The facts about one module. Lists are in source order.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Declarations {
    /// The entry points, or the one that was asked for.
    pub entry_points: Vec<EntryPoint>,
    /// Every variable with a `@group` and a `@binding`, used or not.
    pub bindings: Vec<Binding>,
    /// Every `var<immediate>`, which Vulkan calls push constants.
    pub immediates: Vec<Immediate>,
    /// Every `override`.
    pub overrides: Vec<Override>,
    /// The structures that buffers and immediates hold, however deeply, each after those that it holds.
    pub structs: Vec<Struct>,
}

/// A shader that a pipeline can be made from.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct EntryPoint {
    /// The function's name.
    pub name: String,
    /// Its stage.
    pub stage: Stage,
    /// Its parameters, with each structure replaced by its members.
    pub inputs: Vec<StageValue>,
    /// Its result, likewise.
    pub outputs: Vec<StageValue>,
}

/// An input or an output of an entry point.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct StageValue {
    /// The parameter's or the member's name; empty for a result that is no structure.
    pub name: String,
    /// Its type, as WGSL spells it.
    pub ty: String,
    /// Its `@location`.
    pub location: Option<u32>,
    /// Its `@blend_src`.
    pub blend_src: Option<u8>,
    /// Its `@builtin`.
    pub builtin: Option<BuiltinValue>,
}

/// The type of a variable or a member.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct DeclaredType {
    /// As WGSL spells it, with aliases and constants worked out: `array<vec3<f32>, 4>`.
    pub name: String,
    /// The name of the [`Struct`] that it is, or is an array of.
    pub structure: Option<String>,
    /// The bytes from one element to the next, if it is an array in memory.
    pub array_stride: Option<u64>,
}

/// A resource that the host binds.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Binding {
    /// Its `@group`.
    pub group: u32,
    /// Its `@binding`.
    pub binding: u32,
    /// The variable's name.
    pub name: String,
    /// The variable's type.
    pub ty: DeclaredType,
    /// What must be bound; for a `binding_array`, to each element.
    pub resource: Resource,
    /// The length of a `binding_array`.
    pub count: Option<u32>,
    /// The positions in [`Declarations::entry_points`] of those that use it.
    pub users: Vec<usize>,
}

/// What a binding takes. These are the cases of WebGPU's `GPUBindGroupLayoutEntry`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Resource {
    /// `var<uniform>`
    UniformBuffer {
        /// The fewest bytes that may be bound.
        min_size: u64,
    },
    /// `var<storage>`
    StorageBuffer {
        /// The fewest bytes that may be bound: a runtime-sized array needs one element.
        min_size: u64,
        /// `read` or `read_write`.
        access: Access,
    },
    /// `sampler` or `sampler_comparison`
    Sampler {
        /// Whether it is the second.
        is_comparison: bool,
    },
    /// A sampled texture or a depth texture.
    Texture {
        /// What its texels must be.
        sample_type: SampleType,
        /// The shape of the view.
        dimension: ViewDimension,
        /// Whether a texel has several samples.
        is_multisampled: bool,
    },
    /// `texture_storage_2d` and the like.
    StorageTexture {
        /// Its declared format.
        format: TexelFormat,
        /// Its declared access mode.
        access: Access,
        /// The shape of the view.
        dimension: ViewDimension,
    },
    /// `texel_buffer`
    TexelBuffer {
        /// Its declared format.
        format: TexelFormat,
        /// Its declared access mode.
        access: Access,
    },
    /// `texture_external`
    ExternalTexture,
}

crate::words::words! {
    /// WebGPU's `GPUTextureSampleType`. A texture of `f32` need not be filterable if no call gives it a sampler.
    SampleType {
        Float = "float", UnfilterableFloat = "unfilterable-float", Depth = "depth", Sint = "sint", Uint = "uint",
    }
}

crate::words::words! {
    /// WebGPU's `GPUTextureViewDimension`.
    ViewDimension { D1 = "1d", D2 = "2d", D2Array = "2d-array", Cube = "cube", CubeArray = "cube-array", D3 = "3d" }
}

/// A `var<immediate>`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Immediate {
    /// The variable's name.
    pub name: String,
    /// The variable's type.
    pub ty: DeclaredType,
    /// Its size in bytes.
    pub size: u64,
    /// The positions in [`Declarations::entry_points`] of those that use it.
    pub users: Vec<usize>,
}

/// A constant that a pipeline can set.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Override {
    /// Its name.
    pub name: String,
    /// Its type, as WGSL spells it.
    pub ty: String,
    /// Its `@id`. WebGPU sets an override by this if it has one, and otherwise by name.
    pub id: Option<u32>,
    /// The `SpecId` that sets it in SPIR-V. One that is given or derived has none. Nor has one that compiling had to
    /// freeze, but only the module can tell that.
    pub spec_id: Option<u32>,
    /// What it is if the host does not set it.
    pub default: OverrideDefault,
}

/// The value of an override that the host does not set.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum OverrideDefault {
    /// It has no initializer, so a pipeline that uses it must set it.
    Required,
    /// Its initializer is a constant. A Boolean is 0 or 1.
    Constant(f64),
    /// Its initializer depends on other overrides.
    Derived,
    /// [`Options::overrides`] gave it this value.
    Given(f64),
}

/// A structure in a buffer.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Struct {
    /// Its name.
    pub name: String,
    /// WGSL's `SizeOf`, with the padding at its end. A runtime-sized array counts as one element.
    pub size: u64,
    /// WGSL's `AlignOf`.
    pub align: u32,
    /// In order.
    pub members: Vec<Member>,
}

/// A member of a [`Struct`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Member {
    /// Its name.
    pub name: String,
    /// Its type.
    pub ty: DeclaredType,
    /// The bytes before it.
    pub offset: u32,
    /// The bytes of its type. A runtime-sized array counts as one element.
    pub size: u64,
}

/// What the module in `text` declares. Of the options only `entry_point` and `overrides` matter.
///
/// The error is the first that checking finds, and its spans count bytes from the start of `text`.
pub fn declarations(text: &str, options: &Options) -> Result<Declarations, Diagnostic> {
    let (tree, mut found) = syntax::parse(text, 0);
    crate::first_error(&found)?;
    let resolution = crate::resolve::resolve(&tree, &mut found);
    let module = check::check(&tree, &resolution, &Settled { given: options.overrides, frozen: &[] }, &mut found);
    crate::first_error(&found)?;
    let entries = &module.entry_points[module.select_entry_points(options.entry_point)?];

    let mut reader = Reader { module: &module, result: Declarations::default(), listed: FxHashSet::default() };
    reader.result.entry_points = entries.iter().map(|entry| reader.entry_point(entry)).collect();
    reader.variables(entries);
    reader.overrides();
    Ok(reader.result)
}

struct Reader<'a> {
    module: &'a Module<'a>,
    result: Declarations,
    /// The structures that are in the result already.
    listed: FxHashSet<Type>,
}

impl Reader<'_> {
    fn name(&self, ident: Ident) -> String {
        self.module.tree[ident.name].to_owned()
    }

    fn entry_point(&self, entry: &module::EntryPoint) -> EntryPoint {
        let (module, function) = (self.module, &self.module.functions[entry.function]);
        let inputs = function.syntax.parameters.ids().zip(&entry.parameters).flat_map(|(parameter, &io)| {
            self.stage_values(self.name(module.tree[parameter].declaration.ident), module.local_type(parameter), io)
        });
        EntryPoint {
            name: self.name(function.syntax.ident),
            stage: entry.stage,
            inputs: inputs.collect(),
            outputs: self.stage_values(String::new(), function.result, entry.result),
        }
    }

    fn stage_values(&self, name: String, ty: Type, io: Io) -> Vec<StageValue> {
        let value = |name, ty, Io { location, blend_src, builtin, .. }| {
            let builtin = builtin.map(|(builtin, _depth_mode)| builtin);
            StageValue { name, ty: self.module.show(ty), location, blend_src, builtin }
        };
        match self.module.types.members(ty) {
            [] if ty == Type::VOID => Vec::new(),
            [] => vec![value(name, ty, io)],
            members => members.iter().map(|it| value(self.member_name(it), it.ty, it.io)).collect(),
        }
    }

    fn member_name(&self, member: &crate::types::StructMember) -> String {
        member.name.map_or("", |name| &self.module.tree[name]).to_owned()
    }

    fn variables(&mut self, entries: &[module::EntryPoint]) {
        let module = self.module;
        let mut users = vec![Vec::new(); module.variables.len()];
        for (position, entry) in entries.iter().enumerate() {
            module.functions[entry.function].effects.uses.iter().for_each(|it| users[it.index()].push(position));
        }
        let sampled = sampled_textures(module);
        let mut variables: Vec<_> = module.variables.iter().zip(users).collect();
        variables.sort_by_key(|((_, variable), _)| variable.ident.span.start);
        for ((id, variable), users) in variables {
            let name = self.name(variable.ident);
            if variable.space == Space::Immediate {
                let (ty, size) = (self.declared_type(variable.ty), module.types.facts(variable.ty).size);
                self.result.immediates.push(Immediate { name, ty, size, users });
            } else if let Some((group, binding)) = variable.binding {
                let (element, count) = match module.types.kind(variable.ty) {
                    Kind::BindingArray(element, count) => (element, Some(count)),
                    _ => (variable.ty, None),
                };
                let resource = self.resource(variable, element, sampled.contains(&id));
                let ty = self.declared_type(variable.ty);
                self.result.bindings.push(Binding { group, binding, name, ty, resource, count, users });
            }
        }
    }

    fn resource(&self, variable: &module::Variable, ty: Type, is_sampled: bool) -> Resource {
        let types = &self.module.types;
        let min_size = match types.kind(ty) {
            Kind::Sampler { comparison } => return Resource::Sampler { is_comparison: comparison },
            Kind::Texture(texture) => return texture_resource(texture, is_sampled),
            Kind::Buffer(Count::Runtime) => 0,
            _ => types.facts(ty).size,
        };
        match variable.space {
            Space::Uniform => Resource::UniformBuffer { min_size },
            _ => Resource::StorageBuffer { min_size, access: variable.access },
        }
    }

    /// Describes a type, and lists the structures in it. The checker has limited how deeply they nest.
    fn declared_type(&mut self, ty: Type) -> DeclaredType {
        let (module, types) = (self.module, &self.module.types);
        let element_of = |ty| if let Kind::Array(element, _) = types.kind(ty) { Some(element) } else { None };
        let innermost = std::iter::successors(Some(ty), |&ty| element_of(ty)).last().unwrap_or(ty);
        let structure = matches!(types.kind(innermost), Kind::Struct(_)).then(|| module.show(innermost));
        if let Some(name) = structure.clone().filter(|_| self.listed.insert(innermost)) {
            let members = types.members(innermost).iter().map(|member| Member {
                name: self.member_name(member),
                ty: self.declared_type(member.ty),
                offset: member.offset,
                size: types.facts(member.ty).size,
            });
            let (members, facts) = (members.collect(), types.facts(innermost));
            self.result.structs.push(Struct { name, size: facts.size, align: facts.align, members });
        }
        let array_stride = element_of(ty).map(|element| types.facts(element).stride());
        DeclaredType { name: module.show(ty), structure, array_stride }
    }

    fn overrides(&mut self) {
        let module = self.module;
        let mut all: Vec<_> = module.overrides.values().iter().zip(module.specialisation_ids()).collect();
        all.sort_by_key(|(it, _)| it.global);
        for (it, spec_id) in all {
            let number = |constant| number(it.ty, module.constants.bits(constant));
            let default = match (it.value, it.initializer.map(|expr| module.info(expr).constant)) {
                (Some(given), _) => OverrideDefault::Given(number(given)),
                (None, Some(Some(constant))) => OverrideDefault::Constant(number(constant)),
                (None, Some(None)) => OverrideDefault::Derived,
                (None, None) => OverrideDefault::Required,
            };
            let (name, ty) = (self.name(it.ident), module.show(it.ty));
            let is_open = matches!(default, OverrideDefault::Required | OverrideDefault::Constant(_));
            self.result.overrides.push(Override { name, ty, id: it.id, spec_id: is_open.then_some(spec_id), default });
        }
    }
}

/// A scalar as the `f64` that WebGPU would set it with.
fn number(ty: Type, bits: u64) -> f64 {
    match ty {
        // The shortest digits that name this float, not those of the double that it widens to.
        Type::F32 => f32::from_bits(bits as u32).to_string().parse().unwrap_or_default(),
        Type::F16 => ty.format().to_f64(bits),
        _ => ty.format().to_i64(bits) as f64,
    }
}

fn texture_resource(Texture { kind, texel, format, access }: Texture, is_sampled: bool) -> Resource {
    let dimension = match (kind.dimension(), kind.is_arrayed()) {
        (Dimension::D1 | Dimension::Buffer, _) => ViewDimension::D1,
        (Dimension::D2, false) => ViewDimension::D2,
        (Dimension::D2, true) => ViewDimension::D2Array,
        (Dimension::D3, _) => ViewDimension::D3,
        (Dimension::Cube, false) => ViewDimension::Cube,
        (Dimension::Cube, true) => ViewDimension::CubeArray,
    };
    let sample_type = match texel {
        _ if kind.is_depth() => SampleType::Depth,
        Type::I32 => SampleType::Sint,
        Type::U32 => SampleType::Uint,
        _ if is_sampled => SampleType::Float,
        _ => SampleType::UnfilterableFloat,
    };
    match (kind, format) {
        (TextureKind::External, _) => Resource::ExternalTexture,
        (TextureKind::TexelBuffer, Some(format)) => Resource::TexelBuffer { format, access },
        (_, Some(format)) => Resource::StorageTexture { format, access, dimension },
        (_, None) => Resource::Texture { sample_type, dimension, is_multisampled: kind.is_multisampled() },
    }
}

/// The textures that some call of a built-in function gives a sampler.
///
/// A texture may reach that call through parameters. So one pass notes the roots that are sampled directly, and what is
/// passed for each parameter; then the marks flow from parameters back to their arguments.
fn sampled_textures(module: &Module) -> FxHashSet<VariableId> {
    let kind = |&argument: &syntax::ExprId| module.types.kind(module.ty(argument));
    let (mut pending, mut passed) = (Vec::new(), FxHashMap::<_, Vec<_>>::default());
    for expr in module.tree.exprs.values() {
        let ExprKind::Call(callee, arguments) = expr.kind else { continue };
        let arguments = &module.tree[arguments];
        if let Some(function) = module.callee(callee) {
            for (parameter, &argument) in module.functions[function].syntax.parameters.ids().zip(arguments) {
                passed.entry(parameter).or_default().push(module.info(argument).root);
            }
        } else if arguments.iter().any(|it| matches!(kind(it), Kind::Sampler { .. })) {
            pending.extend(arguments.iter().map(|&argument| module.info(argument).root));
        }
    }
    let mut sampled = FxHashSet::default();
    while let Some(root) = pending.pop() {
        match root {
            Root::Variable(variable) => _ = sampled.insert(variable),
            Root::Local(parameter) => pending.extend(passed.remove(&parameter).unwrap_or_default()),
            Root::None => {}
        }
    }
    sampled
}
