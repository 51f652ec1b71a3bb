//! The report of `glslang -q`: the active uniforms, blocks, inputs and outputs of a program, as OpenGL would list them.

use std::fmt;

use rustc_hash::FxHashMap;
use shadewright_source::limits::spirv::REFLECTED_MEMBERS;
use shadewright_spirv::{ExecutionModel as E, Id, StorageClass};

use crate::gl_type::gl_type;
use crate::{Error, Kind, Reflection, Size, Struct, Type, Variable};

/// glslang's `--reflect-` flags.
#[derive(Clone, Copy, Debug, Default)]
pub struct GlslangOptions {
    /// Name the elements of arrays of structures as OpenGL's program interface queries do.
    pub strict_array_suffix: bool,
    /// End the name of an array of a basic type with `[0]`.
    pub basic_array_suffix: bool,
    /// List the inputs of the first stage and the outputs of the last, whichever stages those are.
    pub intermediate_io: bool,
    /// List storage buffers apart from uniform blocks.
    pub separate_buffers: bool,
    /// List every member of a block, and not only those that are used.
    pub all_block_variables: bool,
    /// List the members of input and output blocks, and not the blocks.
    pub unwrap_io_blocks: bool,
}

/// In the order of glslang's stage bits.
const STAGES: [&[E]; 14] = [
    &[E::Vertex],
    &[E::TessellationControl],
    &[E::TessellationEvaluation],
    &[E::Geometry],
    &[E::Fragment],
    &[E::GLCompute],
    &[E::RayGenerationKHR],
    &[E::IntersectionKHR],
    &[E::AnyHitKHR],
    &[E::ClosestHitKHR],
    &[E::MissKHR],
    &[E::CallableKHR],
    &[E::TaskEXT, E::TaskNV],
    &[E::MeshEXT, E::MeshNV],
];

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Section {
    Uniforms,
    UniformBlocks,
    BufferVariables,
    BufferBlocks,
    Inputs,
    Outputs,
}

/// By [`Section`].
const TITLES: [&str; 6] =
    ["Uniform", "Uniform block", "Buffer variable", "Buffer block", "Pipeline input", "Pipeline output"];

/// One variable or block of a [`GlslangReport`]. -1 stands for none, as it does in the text.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Line {
    /// The name that OpenGL would give it.
    pub name: String,
    /// Its offset in its block.
    pub offset: i64,
    /// OpenGL's number for its type.
    pub gl_type: u32,
    /// The length of an array, or the bytes of a block.
    pub size: u64,
    /// The place of its block in the list of those.
    pub index: i64,
    /// Its binding.
    pub binding: i64,
    /// A bit for each stage that uses it.
    pub stages: u32,
    /// How many variables a block has.
    pub members: Option<u64>,
    /// The bytes from one element to the next.
    pub array_stride: u32,
    /// The same, for the outermost array that holds it.
    pub top_level_stride: u32,
}

/// What is active in a program. It prints as `glslang -q` does.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct GlslangReport {
    /// Uniforms, uniform blocks, buffer variables, buffer blocks, inputs and outputs.
    pub sections: [Vec<Line>; 6],
    /// The size of a compute stage's workgroup.
    pub workgroup_size: [Size; 3],
}

impl fmt::Display for GlslangReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (title, lines) in TITLES.iter().zip(&self.sections) {
            writeln!(f, "{title} reflection:")?;
            lines.iter().try_for_each(|line| writeln!(f, "{line}"))?;
            writeln!(f)?;
        }
        f.write_str(&local_sizes(self.workgroup_size))
    }
}

impl fmt::Display for Line {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Line { name, offset, gl_type, size, index, binding, stages, .. } = self;
        write!(
            f,
            "{name}: offset {offset}, type {gl_type:x}, size {size}, index {index}, binding {binding}, stages {stages}"
        )?;
        self.members.iter().try_for_each(|count| write!(f, ", numMembers {count}"))?;
        let strides = [("arrayStride", self.array_stride), ("topLevelArrayStride", self.top_level_stride)];
        strides
            .iter()
            .filter(|&&(_, stride)| stride != 0)
            .try_for_each(|(label, stride)| write!(f, ", {label} {stride}"))
    }
}

struct Report {
    options: GlslangOptions,
    sections: [Vec<Line>; 6],
    places: FxHashMap<(Section, String), usize>,
    /// How many more types may be visited: arrays of structures multiply.
    fuel: usize,
    /// For each block of the module in hand that has been listed, the index of its first line.
    listed_blocks: FxHashMap<Id, i64>,
}

/// What is being expanded into lines.
#[derive(Clone, Copy)]
struct Listing<'r> {
    module: &'r Reflection,
    section: Section,
    in_block: bool,
}

/// The report on the stages of one program. Lines are in order of first use in the modules' code.
pub fn glslang_report(modules: &[Reflection], options: &GlslangOptions) -> Result<String, Error> {
    glslang_sections(modules, options).map(|report| report.to_string())
}

/// The same report, as data.
pub fn glslang_sections(modules: &[Reflection], options: &GlslangOptions) -> Result<GlslangReport, Error> {
    let mut entry_points: Vec<_> = modules
        .iter()
        .flat_map(|module| module.entry_points.iter().map(move |it| (stage_bit(it.stage), module, it)))
        .collect();
    entry_points.sort_by_key(|&(stage, ..)| stage);
    let ends = entry_points.first().zip(entry_points.last()).filter(|_| options.intermediate_io);
    let (first, last) =
        ends.map_or((stage_bit(E::Vertex), stage_bit(E::Fragment)), |(&(first, ..), &(last, ..))| (first, last));

    let mut report = Report {
        options: *options,
        sections: Default::default(),
        places: FxHashMap::default(),
        fuel: REFLECTED_MEMBERS.most,
        listed_blocks: FxHashMap::default(),
    };
    for &(stage, module, entry_point) in &entry_points {
        let variables: FxHashMap<Id, &Variable> = module.variables.iter().map(|it| (it.id, it)).collect();
        report.listed_blocks.clear();
        for access in &entry_point.accesses {
            let variable = variables[&access.variable];
            match variable.kind {
                Kind::Input if stage == first => report.interface(module, variable, Section::Inputs, stage)?,
                Kind::Output if stage == last => report.interface(module, variable, Section::Outputs, stage)?,
                Kind::UniformBuffer | Kind::StorageBuffer | Kind::PushConstant => {
                    report.block(module, variable, &access.indexes, stage)?
                }
                kind if kind.is_descriptor()
                    || matches!(kind, Kind::Other(StorageClass::UniformConstant | StorageClass::AtomicCounter)) =>
                {
                    report.uniform(module, variable, &access.indexes, stage)?
                }
                _ => {}
            }
        }
    }

    let compute = entry_points.iter().map(|&(.., entry_point)| entry_point).find(|it| it.stage == E::GLCompute);
    Ok(GlslangReport {
        sections: report.sections,
        workgroup_size: compute.and_then(|it| it.workgroup_size).unwrap_or_default(),
    })
}

fn stage_bit(stage: E) -> u32 {
    STAGES.iter().position(|it| it.contains(&stage)).map_or(0, |bit| 1 << bit)
}

/// A size of 1 goes without saying.
fn local_sizes(workgroup: [Size; 3]) -> String {
    let line = |(axis, size): (char, Size)| Some(format!("Local size {axis}: {}\n", size.value.filter(|&it| it > 1)?));
    let lines: String = "XYZ".chars().zip(workgroup).filter_map(line).collect();
    if lines.is_empty() { lines } else { lines + "\n" }
}

fn binding(variable: &Variable) -> i64 {
    variable.binding.map_or(-1, i64::from)
}

impl Report {
    /// Returns the line's place in its section. A name that is there already only gains stages and size.
    fn add(&mut self, section: Section, line: Line) -> usize {
        let lines = &mut self.sections[section as usize];
        let place = *self.places.entry((section, line.name.clone())).or_insert(lines.len());
        match lines.get_mut(place) {
            Some(known) => (known.stages, known.size) = (known.stages | line.stages, known.size.max(line.size)),
            None => lines.push(line),
        }
        place
    }

    fn spend(&mut self) -> Result<(), Error> {
        self.fuel = self.fuel.checked_sub(1).ok_or(Error::Limit(REFLECTED_MEMBERS))?;
        Ok(())
    }

    /// One that is in no block.
    fn uniform(
        &mut self,
        module: &Reflection,
        variable: &Variable,
        indexes: &[Option<u32>],
        stages: u32,
    ) -> Result<(), Error> {
        let (name, binding, listed) =
            (variable.name.clone(), binding(variable), self.sections[Section::Uniforms as usize].len());
        let line = Line { name, offset: -1, index: -1, binding, stages, ..Line::default() };
        self.expand(Listing { module, section: Section::Uniforms, in_block: false }, variable.ty, indexes, line)?;
        if variable.kind == Kind::Other(StorageClass::AtomicCounter) {
            // In SPIR-V a counter is a plain `uint`.
            const GL_UNSIGNED_INT_ATOMIC_COUNTER: u32 = 0x92db;
            self.sections[Section::Uniforms as usize][listed..]
                .iter_mut()
                .for_each(|it| it.gl_type = GL_UNSIGNED_INT_ATOMIC_COUNTER);
        }
        Ok(())
    }

    fn interface(
        &mut self,
        module: &Reflection,
        variable: &Variable,
        section: Section,
        stages: u32,
    ) -> Result<(), Error> {
        let (block, is_anonymous) = (module.block(variable.ty), variable.name.is_empty());
        let mut line = Line { name: variable.name.clone(), size: 1, binding: -1, stages, ..Line::default() };
        let (element, lengths) = module.unwrap_arrays(variable.ty);
        if !self.options.unwrap_io_blocks {
            line.name = if is_anonymous { "anon@0".to_owned() } else { line.name };
            line.size = lengths.first().and_then(|it| it.value).unwrap_or(1).into();
            self.add(section, Line { gl_type: gl_type(module.ty(element)), ..line });
            return Ok(());
        }
        if let Some(block) = block.filter(|_| !is_anonymous) {
            line.name.clone_from(&block.name);
        }
        let ty = if block.is_some() { element } else { variable.ty };
        self.expand(Listing { module, section, in_block: false }, ty, &[], line)
    }

    fn block(
        &mut self,
        module: &Reflection,
        variable: &Variable,
        indexes: &[Option<u32>],
        stages: u32,
    ) -> Result<(), Error> {
        let (Some(block), (id, lengths)) = (module.block(variable.ty), module.unwrap_arrays(variable.ty)) else {
            return Ok(());
        };
        let (section, blocks) = match variable.kind {
            Kind::StorageBuffer if self.options.separate_buffers => (Section::BufferVariables, Section::BufferBlocks),
            _ => (Section::Uniforms, Section::UniformBlocks),
        };
        let name = if variable.name.is_empty() { String::new() } else { block.name.clone() };
        let (listing, within) =
            (Listing { module, section, in_block: true }, indexes.get(lengths.len()..).unwrap_or(&[]));
        let line = |index| Line { name, index, binding: -1, ..Line::default() };
        if let Some(&index) = self.listed_blocks.get(&variable.id) {
            return self.expand(listing, id, within, Line { stages, ..line(index) });
        }
        let members = Some(self.count_members(module, id)?);
        let mut first = None;
        for element in 0..lengths.first().map_or(1, |length| length.value.unwrap_or(1)) {
            self.spend()?;
            let name = if lengths.is_empty() { block.name.clone() } else { format!("{}[{element}]", block.name) };
            let (size, index) = (block_size(module, block), self.sections[blocks as usize].len() as i64);
            let line = Line {
                name,
                offset: -1,
                gl_type: u32::MAX,
                size,
                index,
                binding: binding(variable),
                stages,
                members,
                ..Line::default()
            };
            first = first.or(Some(self.add(blocks, line) as i64));
        }
        let line = line(first.unwrap_or(-1));
        self.listed_blocks.insert(variable.id, line.index);
        if self.options.all_block_variables {
            self.expand(listing, id, &[], line.clone())?;
        }
        self.expand(listing, id, within, Line { stages, ..line })
    }

    fn count_members(&mut self, module: &Reflection, id: Id) -> Result<u64, Error> {
        let (element, lengths) = module.unwrap_arrays(id);
        let Type::Struct(structure) = module.ty(element) else { return Ok(1) };
        self.spend()?;
        let one = structure.members.iter().try_fold(0u64, |count, member| {
            Ok::<_, Error>(count.saturating_add(self.count_members(module, member.ty)?))
        })?;
        Ok(lengths.iter().fold(one, |count, length| count.saturating_mul(length.value.unwrap_or(1).into())))
    }

    /// Adds a line for each basic type or array of those, in the part of `id` that `indexes` select.
    fn expand(&mut self, listing: Listing, id: Id, indexes: &[Option<u32>], mut line: Line) -> Result<(), Error> {
        self.spend()?;
        let (index, rest) = indexes.split_first().map_or((None, &[][..]), |(&index, rest)| (index, rest));
        let (element, length, stride) = match *listing.module.ty(id) {
            Type::Struct(ref structure) => return self.expand_members(listing, structure, index, rest, &line),
            Type::Array { element, length, stride } => {
                (element, length.value, stride.unwrap_or(if listing.section == Section::Uniforms { 4 } else { 0 }))
            }
            ref ty => {
                self.add(listing.section, Line { gl_type: gl_type(ty), size: 1, ..line });
                return Ok(());
            }
        };
        if line.top_level_stride == 0 {
            line.top_level_stride = stride;
        }
        let inner = listing.module.ty(element);
        if !matches!(inner, Type::Struct(_) | Type::Array { .. }) {
            line.name += if self.options.basic_array_suffix { "[0]" } else { "" };
            let size = index.map(|index| u64::from(index) + 1).or(length.map(u64::from)).unwrap_or(0);
            self.add(listing.section, Line { gl_type: gl_type(inner), size, array_stride: stride, ..line });
            return Ok(());
        }
        // Without strict suffixes, glslang names and places an indexed part of a block as if it were the first.
        if listing.in_block && !indexes.is_empty() && !self.options.strict_array_suffix {
            return self.expand(listing, element, rest, line);
        }
        let is_first_only = listing.section == Section::BufferVariables
            && self.options.strict_array_suffix
            && line.top_level_stride == stride;
        let range = if is_first_only {
            0..1
        } else {
            index.map_or(0..length.unwrap_or(1), |index| index..index.saturating_add(1))
        };
        for index in range {
            let offset = if listing.in_block {
                line.offset.saturating_add(i64::from(index).saturating_mul(stride.into()))
            } else {
                line.offset
            };
            self.expand(
                listing,
                element,
                rest,
                Line { name: format!("{}[{index}]", line.name), offset, ..line.clone() },
            )?;
        }
        Ok(())
    }

    fn expand_members(
        &mut self,
        listing: Listing,
        structure: &Struct,
        index: Option<u32>,
        rest: &[Option<u32>],
        line: &Line,
    ) -> Result<(), Error> {
        let skipped = index.unwrap_or(0) as usize;
        for member in structure.members.iter().skip(skipped).take(if index.is_some() { 1 } else { usize::MAX }) {
            let name =
                if line.name.is_empty() { member.name.clone() } else { format!("{}.{}", line.name, member.name) };
            let offset = line.offset.saturating_add(member.offset.filter(|_| listing.in_block).unwrap_or(0).into());
            self.expand(listing, member.ty, rest, Line { name, offset, ..line.clone() })?;
        }
        Ok(())
    }
}

/// glslang counts one element of a runtime array.
fn block_size(module: &Reflection, block: &Struct) -> u64 {
    let tail = match block.members.last().map(|member| module.ty(member.ty)) {
        Some(Type::Array { length, stride, .. }) if length.value.is_none() => stride.unwrap_or(0),
        _ => 0,
    };
    block.size.unwrap_or(0).saturating_add(tail.into())
}
