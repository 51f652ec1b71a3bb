//! GLSL's state while a text is written, and the hooks by which the shared printer asks for its spellings.

use rustc_hash::{FxHashMap, FxHashSet};
use shadewright_eval::{Scalar, Shape};
use shadewright_ir::{Id, Kind, Marks, Module, TypeId};
use shadewright_lift::{Binding, Language, Precedence, Row, Syntax};
use shadewright_spirv::{ExecutionModel, Op, StorageClass};

use crate::built_ins::{self, BuiltInVariable};
use crate::features::{self, Target, need};
use crate::prepare::Facts;
use crate::{Options, images, operations, stage, synchronization, types};

pub type Printer<'module, 'options> = shadewright_lift::Printer<'module, Glsl<'options>>;

pub struct Glsl<'a> {
    pub options: &'a Options,
    pub target: Target,
    pub stage: ExecutionModel,
    pub facts: Facts,
    /// The extensions that the text has needed so far.
    pub extensions: Vec<&'static str>,
    pub bindings: Vec<Binding>,
    /// The definitions of the macros that stand for specialization constants.
    pub macros: String,
    /// By specialization id, the constant whose default the macro has.
    pub macro_owners: FxHashMap<u32, Id>,
    pub built_ins: FxHashMap<Id, BuiltInVariable>,
    /// The variables whose members are globals of their own, with the name of each.
    pub members: FxHashMap<Id, Vec<String>>,
    /// The name that each block's variable or pointer type is declared with. A structure of that type may have another.
    pub block_names: FxHashMap<Id, String>,
    pub wanted_block_names: FxHashSet<String>,
    /// The structures that need no declaration, since an earlier one reads the same.
    pub repeated: FxHashSet<TypeId>,
    pub copiers: crate::declarations::copiers::Copiers,
    /// The location that ties each ray payload to the calls that use it.
    pub payloads: FxHashMap<Id, usize>,
    /// The names of what the text adds: the uniform for the first instance, and the flag of an emulated demotion.
    pub base_instance: String,
    pub uses_base_instance: bool,
    pub demoted: Option<String>,
    /// Whether the function in hand is the entry point.
    pub is_in_main: bool,
}

impl<'a> Glsl<'a> {
    pub fn new(module: &Module, options: &'a Options, target: Target, facts: Facts) -> Glsl<'a> {
        Glsl {
            options,
            target,
            stage: module.entry_points[0].model,
            facts,
            extensions: Vec::new(),
            bindings: Vec::new(),
            macros: String::new(),
            macro_owners: FxHashMap::default(),
            built_ins: FxHashMap::default(),
            members: FxHashMap::default(),
            block_names: FxHashMap::default(),
            wanted_block_names: FxHashSet::default(),
            repeated: FxHashSet::default(),
            copiers: FxHashMap::default(),
            payloads: FxHashMap::default(),
            base_instance: String::new(),
            uses_base_instance: false,
            demoted: None,
            is_in_main: false,
        }
    }
}

/// Asks for what it takes to choose from an array of resources at run time. The oldest versions have no rule against it.
fn check_resource_index(printer: &mut Printer, root: Id, indices: &[Id]) {
    let (module, target) = (printer.module, printer.language.target);
    let is_variable = indices.first().is_some_and(|&index| !module[index].op.is_constant());
    if !is_variable || target.is_legacy() || !module.is_variable(root) || module.element(module.pointee(root)).is_none()
    {
        return;
    }
    match module.kind(root) {
        Kind::StorageBuffer if target.is_es => printer.refuse("a variable index into an array of storage buffers"),
        Kind::UniformBuffer | Kind::CombinedImageSampler | Kind::UniformTexelBuffer => {
            need(printer, features::INDEXED_RESOURCES)
        }
        _ => {}
    }
}

impl Language for Glsl<'_> {
    fn syntax(&self) -> Syntax {
        let is_modern = !self.target.is_legacy();
        Syntax {
            has_switch: is_modern,
            has_fall_through: true,
            has_continue_in_switch: true,
            has_conditional_operator: true,
            has_mutable_parameters: true,
            has_comma_operator: is_modern,
            has_do_while: self.target.is_since(110, 300),
            is_statement: operations::has_output_argument,
        }
    }

    fn shape(printer: &mut Printer, shape: Shape) {
        types::shape(printer, shape);
    }

    fn type_name(printer: &mut Printer, ty: TypeId) {
        types::element_name(printer, ty);
        if printer.module.element(ty).is_some() {
            need(printer, features::ARRAY_VALUES);
            types::dimensions(printer, ty);
        }
    }

    fn literal(printer: &mut Printer, scalar: Scalar, bits: u64, context: Precedence) {
        types::literal(printer, scalar, bits, context);
    }

    fn zero(printer: &mut Printer, ty: TypeId) {
        types::zero(printer, ty);
    }

    fn declaration(printer: &mut Printer, id: Id, ty: TypeId, is_initialized: bool) {
        let marks = printer.module[id].marks;
        if marks.contains(Marks::NO_CONTRACTION) && printer.language.target.can_have(features::PRECISE) {
            need(printer, features::PRECISE);
            printer.push("precise ");
        }
        types::declarator(printer, ty, marks.contains(Marks::RELAXED_PRECISION), |printer| printer.name(id));
        if !is_initialized && printer.language.options.zero_variables && types::has_zero(printer, ty) {
            printer.push(" = ");
            types::zero(printer, ty);
        }
    }

    fn row(printer: &mut Printer, id: Id) -> Option<Row> {
        operations::row(printer, id)
    }

    fn expression(printer: &mut Printer, id: Id, context: Precedence) -> bool {
        operations::expression(printer, id, context)
    }

    fn statement(printer: &mut Printer, id: Id) -> bool {
        stage::statement(printer, id)
            || synchronization::barrier(printer, id)
            || images::statement(printer, id)
            || built_ins::store(printer, id)
            || crate::zeroing::statement(printer, id)
            || operations::statement(printer, id)
    }

    fn root(printer: &mut Printer, root: Id, indices: &[Id]) -> usize {
        let module = printer.module;
        match module.storage_class(root) {
            Some(StorageClass::Function) if matches!(module[root].op, Op::Variable | Op::FunctionParameter) => {
                printer.name(root)
            }
            Some(StorageClass::PhysicalStorageBuffer) => {
                printer.value(root, Precedence::Postfix);
                printer.push(if module.is_block(module.pointee(root)) { "" } else { ".value" });
            }
            _ if !matches!(module[root].op, Op::Variable | Op::FunctionParameter) => {
                printer.refuse(format_args!("a pointer that {} gives", module[root].op))
            }
            _ if printer.language.built_ins.contains_key(&root) => return built_ins::root(printer, root, indices),
            _ if let Some(names) = printer.language.members.get(&root) => {
                match indices.first().and_then(|&index| names.get(module.index(index)? as usize)) {
                    Some(name) => printer.text.push_str(name),
                    None => printer.refuse("a block as a whole"),
                }
                return indices.len().min(1);
            }
            _ => {
                printer.name(root);
                check_resource_index(printer, root, indices);
                if let Some(&index) =
                    indices.first().filter(|&&index| printer.language.facts.non_uniform.contains(&(root, index)))
                {
                    need(printer, features::NON_UNIFORM);
                    printer.push("[nonuniformEXT(");
                    printer.value(index, Precedence::Argument);
                    printer.push(")]");
                    return 1;
                }
            }
        }
        0
    }

    fn pointer_argument(printer: &mut Printer, pointer: Id) {
        printer.value(pointer, Precedence::Argument);
    }

    fn copier(printer: &mut Printer, ty: TypeId) -> Option<String> {
        let (name, is_called) = printer.language.copiers.get_mut(&ty)?;
        *is_called = true;
        Some(name.clone())
    }

    fn once(printer: &mut Printer) -> (String, &'static str, bool) {
        // WebGL 1 takes only loops that count.
        match printer.language.target.is_since(110, 300) {
            true => ("do".into(), " while (false);", false),
            false => ("for (int _0 = 0; _0 < 1; _0++)".into(), "", false),
        }
    }
}
