//! The entry point, which owns all that is global in SPIR-V: its arguments are the resources and the inputs, its
//! variables are the private and workgroup memory, and its result is the outputs.

use rustc_hash::FxHashMap;
use shadewright_ir::{GlobalVariable, Id, Kind, Module, Type, TypeId};
use shadewright_lift::{Binding, Body, Precedence, Rename};
use shadewright_spirv::{BuiltIn, Decoration, ExecutionMode, ExecutionModel, Op, StorageClass};

use crate::language::Printer;
use crate::{Conventions, built_ins, functions, reserved, resources, stage, types};

/// Something of the entry point's that other functions can be given. A combined texture and sampler has two of each text.
pub struct Shared {
    pub id: Id,
    /// How a function declares it.
    pub parameters: Vec<String>,
    /// What a function calls it, and what the entry point does.
    pub names: Vec<String>,
    pub in_entry_point: Vec<String>,
}

/// The parts of the entry point, which are planned before any function is written.
#[derive(Default)]
pub struct Entry {
    pub name: String,
    pub is_in_namespace: bool,
    /// The declarations of its inputs, its outputs and its argument buffers.
    pub structures: String,
    pub result: String,
    pub parameters: Vec<String>,
    /// The lines before its own code, and the statements that end it.
    pub prologue: Vec<String>,
    pub ending: Vec<String>,
    pub shared: Vec<Shared>,
    /// The names that it has for things which other functions call otherwise.
    pub own_names: FxHashMap<Id, String>,
    pub own_samplers: FxHashMap<Id, String>,
    pub bindings: Vec<Binding>,
}

impl Entry {
    pub fn plan(printer: &mut Printer) -> Entry {
        let mut entry = Entry { name: name_entry_point(printer), result: "void".into(), ..Entry::default() };
        let variables = printer.language.facts.variables.clone();
        // What a host looks for by name chooses first.
        let (resources, others): (Vec<&GlobalVariable>, Vec<_>) = variables.iter().partition(|it| it.is_resource());
        resources.iter().chain(&others).for_each(|variable| name_variable(printer, variable));
        stage::plan(printer, &mut entry, &variables);
        resources::plan(printer, &mut entry, &resources);
        for variable in others.iter().filter(|it| !matches!(it.kind, Kind::Input | Kind::Output)) {
            printer.origin = variable.id;
            entry.own_variable(printer, variable);
        }
        entry.zero_workgroup_memory(printer, &variables);
        entry
    }

    /// Lets other functions be given `id`, which they declare as `ty` and then its name.
    pub fn share(&mut self, printer: &Printer, id: Id, ty: &str) {
        let name = printer.names.get(id);
        let in_entry_point = vec![self.own_names.get(&id).unwrap_or(&name).clone()];
        self.shared.push(Shared { id, parameters: vec![format!("{ty} {name}")], names: vec![name], in_entry_point });
    }

    fn own_variable(&mut self, printer: &mut Printer, variable: &GlobalVariable) {
        let (module, name) = (printer.module, printer.names.get(variable.id));
        let ty = printer.capture(|printer| types::name(printer, variable.ty));
        match variable.class {
            StorageClass::Private => {
                let value = match module.initializer(variable.id) {
                    Some(value) if module[value].op != Op::ConstantNull || module.shape(variable.ty).is_some() => {
                        format!(" = {}", printer.capture(|printer| printer.value(value, Precedence::Statement)))
                    }
                    None if !printer.language.options.zero_variables => String::new(),
                    _ => " = {}".into(),
                };
                self.prologue.push(format!("{ty} {name}{value};"));
            }
            StorageClass::Workgroup if module.has_decoration(variable.element, Decoration::Block) => {
                printer.refuse("workgroup memory with an explicit layout")
            }
            // Before 3.0 a matrix has no constructor for this address space, so its bytes are declared in its place.
            StorageClass::Workgroup if !printer.language.options.is_since(30) && holds_matrix(module, variable.ty) => {
                let bytes = printer.names.claim(&format!("{name}_bytes"));
                self.prologue.push(format!("threadgroup float4 {bytes}[(sizeof({ty}) + 15) / 16];"));
                self.prologue.push(format!("threadgroup {ty}& {name} = *(threadgroup {ty}*){bytes};"));
            }
            StorageClass::Workgroup => self.prologue.push(format!("threadgroup {ty} {name};")),
            class => printer.refuse(format_args!("a {class} variable")),
        }
        self.share(printer, variable.id, &reference(variable, &ty));
    }

    /// The first thread clears the workgroup variables that have an initializer, which can only be zero.
    fn zero_workgroup_memory(&mut self, printer: &mut Printer, variables: &[GlobalVariable]) {
        let module = printer.module;
        let mut zeroed = variables
            .iter()
            .filter(|it| it.class == StorageClass::Workgroup && module.initializer(it.id).is_some())
            .peekable();
        if zeroed.peek().is_none() {
            return;
        }
        let index = printer.names.get(printer.language.facts.code.built_ins[&BuiltIn::LocalInvocationIndex]);
        self.prologue.push(format!("if ({index} == 0) {{"));
        for variable in zeroed {
            let zero = printer.capture(|printer| crate::constants::zero(printer, variable.ty));
            self.prologue.push(format!("    {} = {zero};", printer.names.get(variable.id)));
        }
        self.prologue.extend(["}", "threadgroup_barrier(mem_flags::mem_threadgroup);"].map(String::from));
    }

    pub fn write(&mut self, printer: &mut Printer, function: &Body) {
        let module = printer.module;
        printer.origin = function.id;
        self.own_names.iter().for_each(|(&id, name)| printer.names.set(id, name));
        printer.language.samplers.extend(std::mem::take(&mut self.own_samplers));
        let is_strict = printer.language.options.conventions != Conventions::SpirvCross;
        if is_strict && module.mode(function.id, ExecutionMode::Xfb).is_some() {
            printer.refuse("transform feedback");
        }
        if self.is_in_namespace {
            crate::versions::need(printer, crate::versions::HOST_NAMES);
            writeln!(printer, "[[host_name(\"{}\")]]", self.name);
        }
        match module.entry_points[0].model {
            ExecutionModel::Vertex => printer.push("vertex"),
            ExecutionModel::Fragment if stage::has_early_tests(module) => {
                printer.push("[[early_fragment_tests]]\nfragment")
            }
            ExecutionModel::Fragment => printer.push("fragment"),
            _ => kernel(printer),
        }
        let parameters = match &self.parameters[..] {
            [] | [_] => self.parameters.concat(),
            all => format!("\n    {}\n", all.join(",\n    ")),
        };
        write!(printer, " {} {}({parameters})", self.result, self.name);
        printer.language.ending = std::mem::take(&mut self.ending);
        functions::body(printer, function, &self.prologue);
    }
}

/// The type of a reference to a variable of the entry point's, whose own type is `ty`.
pub fn reference(variable: &GlobalVariable, ty: &str) -> String {
    types::in_space(types::address_space(variable.class), ty) + "&"
}

/// The host chooses the size of a threadgroup, so the text can only say which it must be.
fn kernel(printer: &mut Printer) {
    let size = printer.language.facts.workgroup_size.map(|size| size.map(|it| printer.module.dimension_value(it)));
    if let Some([Some(x), Some(y), Some(z)]) = size {
        writeln!(printer, "// Threads in a threadgroup: {x} x {y} x {z}");
        // Without this, the compiler may use so many registers that the size is not possible.
        if printer.language.options.conventions != Conventions::SpirvCross && printer.language.options.is_since(21) {
            writeln!(printer, "[[max_total_threads_per_threadgroup({})]]", x.saturating_mul(y).saturating_mul(z));
        }
    }
    printer.push("kernel");
}

fn holds_matrix(module: &Module, ty: TypeId) -> bool {
    let (mut work, mut seen) = (vec![ty], rustc_hash::FxHashSet::default());
    while let Some(ty) = work.pop() {
        match module.ty(module.innermost_element(ty)) {
            Type::Matrix { .. } => return true,
            Type::Struct { members } => work.extend(members.iter().filter(|&&member| seen.insert(member))),
            _ => {}
        }
    }
    false
}

/// The entry point keeps its name. One that MSL has a use for gets a 0, as `main0` does.
fn name_entry_point(printer: &mut Printer) -> String {
    let wanted = printer.module.entry_points[0].name().into_owned();
    let own = if reserved::is_reserved(&wanted) { format!("{wanted}0") } else { wanted.clone() };
    let claimed = printer.names.claim(&own);
    // Other names lose any run of underscores, which this can keep.
    let is_valid = own.starts_with(|it: char| it.is_ascii_alphabetic())
        && own.chars().all(|it| it.is_ascii_alphanumeric() || it == '_');
    let name = if is_valid { own } else { claimed };
    printer.names.renames.extend((name != wanted).then(|| Rename { from: wanted, to: name.clone() }));
    name
}

fn name_variable(printer: &mut Printer, variable: &GlobalVariable) {
    let (module, options) = (printer.module, &printer.language.options);
    let own = module.name(variable.id).filter(|name| !name.is_empty() && !name.starts_with("gl_"));
    let wanted = match (&own, variable.decorations.built_in, module.name(variable.element)) {
        (None, Some(built_in), _) => built_ins::name(built_in),
        (None, None, Some(block)) => format!("{}{}", options.made_up_name("", "_"), block.to_lowercase()),
        (Some(own), ..)
            if options.conventions == Conventions::SpirvCross
                && variable.is_resource()
                && reserved::is_reserved(own) =>
        {
            format!("{own}0")
        }
        _ => return printer.names.name_global(module, variable.id, "variable"),
    };
    let name = printer.names.claim(&wanted);
    printer.names.set(variable.id, &name);
    printer.names.renames.extend(own.map(|own| Rename { from: own.into(), to: name }));
}
