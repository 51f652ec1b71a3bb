//! Makes a whole module of the few instructions that a case is about.

use std::collections::HashSet;

use shadewright_asm::{AssembleOptions, assemble};
use shadewright_spirv::{Capability, Class, ExecutionModel, Op, Version};
use shadewright_validate::{DescriptorLayout, Options, validate};

use crate::names;

/// The parts of a module, in order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Section {
    Capabilities,
    Extensions,
    Imports,
    MemoryModel,
    EntryPoints,
    Modes,
    Strings,
    Names,
    Annotations,
    Globals,
    MainHeader,
    Locals,
    Body,
    /// The end of `%main`, and any other functions and graphs.
    Rest,
}

struct Instruction {
    section: Section,
    result: Option<String>,
    op: Op,
    operands: Vec<String>,
}

impl Instruction {
    /// `is_nested` says that it follows an `OpFunction` or an `OpGraphARM` that has not ended.
    fn new(mut words: &[&str], is_nested: bool) -> Result<Self, String> {
        let forced = match words[0] {
            "global:" => Some(Section::Globals),
            "body:" => Some(Section::Body),
            "last:" => Some(Section::Rest),
            _ => is_nested.then_some(Section::Rest),
        };
        words = &words[usize::from(words[0].ends_with(':'))..];
        let (result, name, operands) = match words {
            [result, "=", name, operands @ ..] => (Some(result.to_string()), name, operands),
            [name, operands @ ..] => (None, name, operands),
            [] => return Err("an instruction is empty".to_owned()),
        };
        let op = Op::from_name(name).ok_or_else(|| format!("`{name}` is not an opcode"))?;
        let section = forced.unwrap_or_else(|| usual_section(op, operands));
        Ok(Self { section, result, op, operands: operands.iter().map(|word| word.to_string()).collect() })
    }

    fn has(&self, word: &str) -> bool {
        self.op.name() == word || self.operands.iter().any(|operand| operand == word)
    }
}

fn usual_section(op: Op, operands: &[&str]) -> Section {
    match op {
        Op::Capability => Section::Capabilities,
        Op::Extension => Section::Extensions,
        Op::ExtInstImport => Section::Imports,
        Op::MemoryModel | Op::SamplerImageAddressingModeNV => Section::MemoryModel,
        Op::EntryPoint => Section::EntryPoints,
        Op::ExecutionMode | Op::ExecutionModeId => Section::Modes,
        Op::String | Op::Source | Op::SourceContinued => Section::Strings,
        Op::Name | Op::MemberName => Section::Names,
        Op::Variable | Op::UntypedVariableKHR if operands[1] == "Function" => Section::Locals,
        Op::Variable | Op::UntypedVariableKHR | Op::Undef | Op::GraphConstantARM | Op::ConstantPipeStorage => {
            Section::Globals
        }
        Op::Function | Op::GraphARM | Op::GraphEntryPointARM => Section::Rest,
        Op::MemberDecorateIdEXT => Section::Annotations,
        _ if op.class() == Class::Annotation => Section::Annotations,
        _ if matches!(op.class(), Class::TypeDeclaration | Class::ConstantCreation) => Section::Globals,
        _ => Section::Body,
    }
}

pub struct Module {
    options: Options,
    stage: String,
    is_raw: bool,
    instructions: Vec<Instruction>,
    defined: HashSet<String>,
    removed: Vec<String>,
}

impl Module {
    /// An error is a mistake in the case.
    pub fn new(line: &str) -> Result<Self, String> {
        let mut module = Module {
            options: Options::new("vulkan1.2".parse().unwrap()),
            stage: "GLCompute".to_owned(),
            is_raw: line.split_whitespace().any(|word| word == "raw"),
            instructions: Vec::new(),
            defined: ["%main", "%entry"].map(String::from).into(),
            removed: Vec::new(),
        };
        module.add(line)?;
        if !module.is_raw {
            module.complete()?;
        }
        Ok(module)
    }

    /// The validator's message, if it refuses the module.
    pub fn validate(&self) -> Result<Option<String>, String> {
        let line = |(number, it): (usize, &Instruction)| {
            let result = it.result.clone().or_else(|| it.op.has_result().then(|| format!("%unused{number}")));
            format!("{}{} {}\n", result.map_or(String::new(), |id| id + " = "), it.op, it.operands.join(" "))
        };
        let text: String = self.instructions.iter().enumerate().map(line).collect();
        let options = AssembleOptions { target_env: Some(self.options.target_env), ..Default::default() };
        let words = assemble(&text, &options).map_err(|error| error.to_string())?;
        Ok(validate(&words, &self.options).err().map(|error| error.to_string()))
    }

    /// Adds instructions, each after the definitions of the names that it borrows.
    fn add(&mut self, line: &str) -> Result<(), String> {
        let (mut instructions, mut is_nested) = (Vec::new(), false);
        for text in line.split(';') {
            let mut words = Vec::new();
            for word in text.split_whitespace() {
                if !self.obey(word)? {
                    words.push(word);
                }
            }
            if !words.is_empty() {
                let it = Instruction::new(&words, is_nested)?;
                is_nested = matches!(it.op, Op::Function | Op::GraphARM)
                    || is_nested && !matches!(it.op, Op::FunctionEnd | Op::GraphEndARM);
                self.defined.extend(it.result.clone());
                instructions.push(it);
            }
        }
        for it in instructions {
            for name in it.operands.iter().filter(|word| word.starts_with('%')) {
                if !self.is_raw && self.defined.insert(name.clone()) {
                    // What nothing defines is left for the validator to find.
                    self.add(&names::definition(name, self.instructions.len()).unwrap_or_default())?;
                }
            }
            self.instructions.push(it);
        }
        Ok(())
    }

    /// Acts on a word that is no part of an instruction. Returns whether it is one of those.
    fn obey(&mut self, word: &str) -> Result<bool, String> {
        match word.split_at_checked(1).unwrap_or_default() {
            ("@", stage) if ExecutionModel::from_name(stage).is_some() => self.stage = stage.to_owned(),
            ("@", env) => self.options.target_env = env.parse().map_err(|error| format!("{error}"))?,
            ("+", extension) if extension.starts_with("SPV_") => self.add(&format!("OpExtension \"{extension}\""))?,
            ("+", name) => {
                let capability = Capability::from_name(name).ok_or_else(|| format!("`{name}` is no capability"))?;
                let extension = capability.extensions().first().map(|it| format!("+{}", it.name()));
                self.add(&format!("OpCapability {name} {}", extension.unwrap_or_default()))?;
            }
            ("-", option) if option.starts_with('-') => set_option(&mut self.options, &option[1..])?,
            ("-", name) if !name.starts_with(|first: char| first.is_ascii_digit()) => {
                self.removed.push(name.to_owned())
            }
            _ => return Ok(word == "raw"),
        }
        Ok(true)
    }

    fn mentions(&self, word: &str) -> bool {
        self.instructions.iter().any(|it| it.has(word)) && !self.removed.iter().any(|removed| removed == word)
    }

    /// Supplies what every module needs, and puts the instructions in order.
    fn complete(&mut self) -> Result<(), String> {
        for default in names::stage_defaults(&self.stage).split(';') {
            let mode = default.trim().strip_prefix("OpExecutionMode %main ").and_then(|rest| rest.split(' ').next());
            if !mode.is_some_and(|mode| self.mentions(mode) || self.mentions(&format!("{mode}Id"))) {
                self.add(default)?;
            }
        }
        if !self.mentions("OpMemoryModel") {
            let is_physical = self.mentions("PhysicalStorageBufferAddresses");
            let addressing = if is_physical { "PhysicalStorageBuffer64" } else { "Logical" };
            let model = if self.mentions("VulkanMemoryModel") { "Vulkan" } else { "GLSL450" };
            let models =
                if self.stage == "Kernel" { "Physical64 OpenCL".into() } else { format!("{addressing} {model}") };
            self.add(&format!("OpMemoryModel {models}"))?;
            self.instructions.rotate_right(1);
        }
        if !self.mentions("OpEntryPoint") {
            self.add(&format!("OpEntryPoint {} %main \"main\" {}", self.stage, self.interface().join(" ")))?;
        }
        self.add_main()?;
        let results: Vec<_> = self.instructions.iter().filter_map(|it| it.result.clone()).collect();
        results.iter().try_for_each(|id| self.add(&format!("OpName {id} \"{}\"", &id[1..])))?;
        let removed = std::mem::take(&mut self.removed);
        self.instructions.retain(|it| !removed.iter().any(|word| it.has(word) || it.has(&format!("\"{word}\""))));
        self.instructions.sort_by_key(|it| it.section);
        Ok(())
    }

    /// The module-scope variables that an entry point of this version lists.
    fn interface(&self) -> Vec<String> {
        let lists_all = self.options.target_env.spirv_version() >= Version::V1_4;
        let is_listed = |it: &&Instruction| {
            matches!(it.op, Op::Variable | Op::UntypedVariableKHR)
                && !it.has("Function")
                && (lists_all || it.has("Input") || it.has("Output"))
        };
        self.instructions.iter().filter(is_listed).filter_map(|it| it.result.clone()).collect()
    }

    fn add_main(&mut self) -> Result<(), String> {
        let last = self.instructions.iter().rfind(|it| it.section == Section::Body);
        let ending = if last.is_some_and(|it| it.op.is_terminator()) { "" } else { "body: OpReturn ;" };
        self.add(&format!("{ending} body: OpFunctionEnd ; %main = OpFunction %void None %action ; %entry = OpLabel"))?;
        let header = self.instructions.iter_mut().rev().filter(|it| it.section == Section::Rest).take(2);
        header.for_each(|it| it.section = Section::MainHeader);
        Ok(())
    }
}

fn set_option(options: &mut Options, setting: &str) -> Result<(), String> {
    let (name, number) = setting.split_once('=').map_or((setting, 0), |(name, text)| (name, text.parse().unwrap()));
    let descriptor = Some(DescriptorLayout { size: number, alignment: number });
    match name {
        "allow_local_size_id" => options.allow_local_size_id = true,
        "allow_non_32_bit_bitwise" => options.allow_non_32_bit_bitwise = true,
        "allow_offset_texture_operand" => options.allow_offset_texture_operand = true,
        "before_hlsl_legalization" => options.before_hlsl_legalization = true,
        "relax_logical_pointer" => options.relax_logical_pointer = true,
        "relax_struct_store" => options.relax_struct_store = true,
        "scalar_block_layout" => options.scalar_block_layout = true,
        "skip_block_layout" => options.skip_block_layout = true,
        "uniform_buffer_standard_layout" => options.uniform_buffer_standard_layout = true,
        "workgroup_scalar_block_layout" => options.workgroup_scalar_block_layout = true,
        "buffer_descriptor" => options.buffer_descriptor = descriptor,
        "image_descriptor" => options.image_descriptor = descriptor,
        "sampler_descriptor" => options.sampler_descriptor = descriptor,
        "access_chain_indexes" => options.limits.access_chain_indexes = number,
        "control_flow_depth" => options.limits.control_flow_depth = number,
        "function_arguments" => options.limits.function_arguments = number,
        "global_variables" => options.limits.global_variables = number,
        "id_bound" => options.limits.id_bound = number,
        "local_variables" => options.limits.local_variables = number,
        "struct_depth" => options.limits.struct_depth = number,
        "struct_members" => options.limits.struct_members = number,
        "switch_branches" => options.limits.switch_branches = number,
        _ => return Err(format!("`{name}` is not an option")),
    }
    Ok(())
}
