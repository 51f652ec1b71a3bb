//! Makes valid shaders from the table of built-in functions, to find the calls that we compile wrongly.
//!
//! A shader makes one call. Counting seeds go through every row of the table, and then through the stages that have
//! each row. The rest is drawn from the seed: the component type and size, the kind of image, GLSL or ESSL, each
//! precision, and where each argument comes from. A new row needs nothing here, unless its arguments must keep rules
//! that its signature does not state: then see `irregular.rs`.
//!
//! ```
//! let shader = shadewright_glsl::generator::shader(7);
//! let output = shadewright_glsl::compile(&[shader.input], &shader.options, &mut |_| unreachable!());
//! assert_eq!(output.modules.len(), 1);
//! ```

mod arguments;
mod call;
mod irregular;

use std::fmt::Write;

use call::Call;
use fastrand::Rng;
use shadewright_source::Interner;
use shadewright_spirv::Version;

use crate::dialect::{Behavior, Dialect, ExtensionDirective};
use crate::tables::{Extension, Form, Gate, Needs, OverloadId, Pattern, Special, Word, WordId};
use crate::types::{Type, Types};
use crate::{Client, Input, LanguageVersion, Options, Profile, Stage};

/// A generated shader, and the options under which it is valid.
pub struct Shader {
    /// Its name holds the seed, the function and the stage.
    pub input: Input,
    /// For Vulkan 1.3; or for OpenGL, if Vulkan lacks what the call needs.
    pub options: Options,
}

/// The shader of a seed. It is the same on every run.
pub fn shader(seed: u64) -> Shader {
    let rows: Vec<_> = rows().collect();
    let (round, (name, overload)) = (seed / rows.len() as u64, rows[(seed % rows.len() as u64) as usize]);
    let mut random = Rng::with_seed(seed);
    let call = Call::draw(name, overload.row(), &mut random);
    let stages: Vec<_> = Stage::all().filter(|&stage| call.fits(stage)).collect();
    // The rows start at different stages, so that a single round has them all.
    let stage = stages[((round + seed % rows.len() as u64) % stages.len() as u64) as usize];
    let text = Writer::new(&call, stage, random).shader(&call);
    let (client, spirv_version) =
        (call.client(), if call.client() == Client::Vulkan { Version::V1_6 } else { Version::V1_0 });
    Shader {
        input: Input { name: format!("{seed}-{name}.{}", stage.suffix()), text: text.into(), stage: Some(stage) },
        options: Options { client, spirv_version, ..Options::default() },
    }
}

/// How many seeds it takes to call every row of the table once.
pub fn round() -> u64 {
    rows().count() as u64
}

/// The rows that are called. Those for long vectors alone are left out: no shader here declares one for them.
fn rows() -> impl Iterator<Item = (&'static str, OverloadId)> {
    all_rows().filter(|(_, overload)| !matches!(overload.row().result, Pattern::Numeric(_, Form::Long)))
}

fn all_rows() -> impl Iterator<Item = (&'static str, OverloadId)> {
    let all = Word::all().iter().flat_map(|word| word.overloads().map(|id| (word.text(), id)));
    all.filter(|(_, id)| id.row().special != Special::NoSpirv && id.row().gate.row().semantics != Needs::NoSpirv)
}

/// One shader, as it is being written.
struct Writer {
    random: Rng,
    /// With the extensions that have been asked for so far.
    dialect: Dialect,
    /// Declarations at global scope.
    globals: String,
    /// The statements of `main` before the call.
    locals: String,
    /// If the call is made in a function of its own: each parameter's declaration, and what `main` passes for it.
    parameters: Option<Vec<(String, String)>>,
    /// The number in the next name, binding or location.
    next_number: u32,
}

impl Writer {
    fn new(call: &Call, stage: Stage, mut random: Rng) -> Self {
        let is_es = random.u8(..3) == 0 && call.is_in_essl() && stage <= Stage::Compute;
        let version = match is_es {
            true => LanguageVersion { number: 320, profile: Profile::Es },
            false => LanguageVersion { number: 460, profile: Profile::Core },
        };
        let parameters = (random.bool() && !irregular::is_only_for_main(call)).then(Vec::new);
        let dialect = Dialect::new(version, stage, call.client(), false);
        Self { random, dialect, globals: String::new(), locals: String::new(), parameters, next_number: 1 }
    }

    fn shader(mut self, call: &Call) -> String {
        self.open(call.row.gate);
        self.stage_layout(call);
        let extensions = irregular::extensions(call);
        extensions.split_whitespace().for_each(|name| self.enable_named(name));
        let arguments: Vec<_> = (0..call.count).map(|position| self.argument(call, position)).collect();
        let statement = self.using_result(call, format!("{}({})", call.name, arguments.join(", ")));
        let mut statement = irregular::surrounded(call, statement);
        if let Some(parameters) = self.parameters.take() {
            let (declarations, values): (Vec<_>, Vec<_>) = parameters.into_iter().unzip();
            self.global(format_args!("void helper({}) {{\n    {statement}\n}}", declarations.join(", ")));
            statement = format!("helper({});", values.join(", "));
        }
        let mut text = if self.dialect.is_es() { "#version 320 es\n" } else { "#version 460\n" }.to_owned();
        text.extend(self.dialect.enabled.iter().map(|it| format!("#extension {} : require\n", it.name())));
        text += "precision highp float;\nlayout(binding = 0, std140) uniform Control { highp int which; } control;\n";
        format!("{text}{}void main() {{\n{}    {statement}\n}}\n", self.globals, self.locals)
    }

    fn stage_layout(&mut self, call: &Call) {
        let stage = self.dialect.stage;
        let vendor = |nv, ext| if self.dialect.is_on(nv) { nv } else { ext };
        match stage {
            Stage::Task | Stage::Mesh => self.enable(vendor(Extension::NV_mesh_shader, Extension::EXT_mesh_shader)),
            _ if stage.is_ray_tracing() => self.enable(vendor(Extension::NV_ray_tracing, Extension::EXT_ray_tracing)),
            _ => {}
        }
        self.globals += match stage {
            Stage::TessControl => "layout(vertices = 3) out;\n",
            Stage::TessEvaluation => "layout(triangles) in;\n",
            Stage::Geometry => "layout(points) in;\nlayout(points, max_vertices = 1) out;\n",
            Stage::Mesh => "layout(triangles, max_vertices = 3, max_primitives = 3) out;\n",
            _ => "",
        };
        if stage.has_workgroups() {
            self.globals += "layout(local_size_x = 8) in;\n";
        }
        if stage.has_workgroups() && call.needs_derivatives() {
            self.enable(Extension::KHR_compute_shader_derivatives);
            self.globals += "layout(derivative_group_linearKHR) in;\n";
        }
    }

    /// Asks for an extension that opens a gate, unless it is open.
    fn open(&mut self, gate: Gate) {
        gate.row().prerequisite.into_iter().for_each(|it| self.enable(it));
        if !self.dialect.status(gate).is_open() {
            let is_usable =
                |it: &Extension| self.dialect.status(it.row().defined).is_open() && *it != Extension::NV_gpu_shader5;
            let choices = || gate.row().extensions().iter();
            let portable = choices().filter(is_usable).min_by_key(|it| !it.name().starts_with("GL_EXT"));
            portable.or(choices().next()).into_iter().for_each(|it| self.enable(it));
        }
    }

    fn enable(&mut self, extension: Extension) {
        self.dialect.apply(&ExtensionDirective { position: 0, extension: Some(extension), behavior: Behavior::Enable });
    }

    fn enable_named(&mut self, name: &str) {
        let word = WordId::find(&format!("GL_{name}")).map(WordId::get);
        self.enable(word.and_then(|it| it.extension).expect("an extension's name"));
    }

    /// The name of a scalar, vector, matrix or handle type. Asks for its extension.
    fn type_name(&mut self, ty: Type) -> String {
        let name = Types::default().name(ty, &Interner::default());
        let keyword = WordId::find(&name).and_then(|word| word.get().keyword);
        match ty {
            // The storage extensions would open the keyword too, but allow no arithmetic.
            Type::Numeric(shape) if !arguments::is_encoded(shape.scalar) && shape.scalar.width() != 32 => {
                self.enable(Extension::EXT_shader_explicit_arithmetic_types)
            }
            _ => keyword.into_iter().for_each(|row| self.open(row.gate)),
        }
        name
    }

    fn number(&mut self) -> u32 {
        self.next_number += 1;
        self.next_number - 1
    }

    fn global(&mut self, declaration: std::fmt::Arguments) {
        writeln!(self.globals, "{declaration}").expect("writing to a string");
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.random.usize(..choices.len())]
    }
}
