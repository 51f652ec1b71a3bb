//! Buffers, textures and samplers: arguments of the entry point, or members of argument buffers.

use rustc_hash::FxHashMap;
use shadewright_eval::{Scalar, Shape};
use shadewright_ir::{GlobalVariable, Id, Kind};
use shadewright_lift::{Binding, Precedence, Slot};
use shadewright_spirv::{ExecutionMode, Op};

use crate::entry::{Entry, Shared};
use crate::images::Half;
use crate::indices::{self, Range, Resource, Table};
use crate::language::Printer;
use crate::prepare::Traits;
use crate::versions::{self, need};
use crate::{Conventions, functions, places, types};

/// An argument of the entry point or a member of an argument buffer, without its attribute.
struct Argument {
    range: Range,
    name: String,
    declaration: String,
    /// What follows the attribute.
    suffix: &'static str,
    is_written: bool,
}

struct Planner<'a> {
    entry: &'a mut Entry,
    arguments: Vec<Argument>,
    /// The name of each set's argument buffer.
    sets: FxHashMap<u32, String>,
    /// For each index that a buffer starts at, the variable whose argument that is.
    owners: FxHashMap<(Table, u32), GlobalVariable>,
}

pub fn plan(printer: &mut Printer, entry: &mut Entry, variables: &[&GlobalVariable]) {
    let mut planner =
        Planner { entry, arguments: Vec::new(), sets: FxHashMap::default(), owners: FxHashMap::default() };
    let sets = printer.language.facts.code.argument_buffers.clone();
    for &(set, id) in &sets {
        let name =
            printer.names.claim(&format!("{}{set}", printer.language.options.made_up_name("set", "spvDescriptorSet")));
        printer.names.set(id, &name);
        planner.sets.insert(set, name);
    }
    // Of the buffers at one index, one that is written must be the argument.
    let mut variables = variables.to_vec();
    variables.sort_by_key(|it| printer.language.facts.traits.get(it.id).contains(Traits::READ_ONLY));
    for variable in &variables {
        printer.origin = variable.id;
        match (variable.kind, printer.language.facts.indices.resources.get(&variable.id).copied()) {
            _ if indices::is_fetched(variable, &printer.language.options) => planner.colour(printer, variable),
            (Kind::UniformBuffer | Kind::StorageBuffer | Kind::PushConstant, Some(it)) => {
                planner.buffer(printer, variable, it.own)
            }
            (_, Some(resource)) if printer.module.is_handle(variable.element) => {
                planner.handles(printer, variable, resource)
            }
            _ => printer.refuse("a uniform outside a block"),
        }
    }
    printer.origin = Id::NONE;
    planner.sizes(printer, &variables);
    sets.into_iter().for_each(|(set, id)| planner.argument_buffer(printer, set, id));
    for table in [Table::Buffers, Table::Textures, Table::Samplers] {
        let declarations = planner.declarations(printer, table);
        planner.entry.parameters.extend(declarations);
    }
}

impl Planner<'_> {
    fn add(&mut self, range: Range, name: &str, ty: &str, is_written: bool) {
        self.arguments.push(Argument {
            range,
            name: name.into(),
            declaration: format!("{ty} {name}"),
            suffix: "",
            is_written,
        });
    }

    fn record(&mut self, name: &str, kind: &'static str, source: Option<Slot>, range: Range) {
        let set = if let Table::Arguments(set) = range.table { set } else { 0 };
        let target = Some(Slot { set, binding: range.first });
        self.entry.bindings.push(Binding { name: name.into(), kind, source, sampler: None, target });
    }

    /// What the code calls the argument `name`.
    fn path(&self, range: Range, name: &str) -> String {
        if let Table::Arguments(set) = range.table { format!("{}.{name}", self.sets[&set]) } else { name.into() }
    }

    /// An array without a length can only be the end of an argument buffer.
    fn open_array(&mut self, printer: &mut Printer, variable: &GlobalVariable, range: Range) {
        if printer.module[variable.ty].op != Op::TypeRuntimeArray {
            return;
        } else if !matches!(range.table, Table::Arguments(_)) {
            return printer.refuse("an array of resources without a length, outside an argument buffer");
        }
        if let Some(last) = self.arguments.last_mut() {
            (last.suffix, last.range.count) = (" [1]", u32::MAX - range.first);
        }
    }

    fn buffer(&mut self, printer: &mut Printer, variable: &GlobalVariable, range: Range) {
        let (name, space) = (printer.names.get(variable.id), places::address_space(printer, variable.id));
        let block = format!("{space} {}", printer.capture(|printer| types::name(printer, variable.element)));
        let (is_array, is_written, count) = (variable.ty != variable.element, space == "device", range.count);
        self.record(&name, variable.kind.name(), indices::slot(variable), range);
        let owner = *self.owners.entry((range.table, range.first)).or_insert(*variable);
        let is_view = owner.id != variable.id && owner.slot() == variable.slot() && owner.kind == variable.kind;
        let viewed = printer.names.get(owner.id);
        if let Table::Arguments(_) = range.table {
            let path = match (is_view, is_array) {
                (false, _) => {
                    let has_length = printer.module[variable.ty].op == Op::TypeArray;
                    self.add(
                        range,
                        &name,
                        &if has_length { format!("array<{block}*, {count}>") } else { format!("{block}*") },
                        is_written,
                    );
                    self.open_array(printer, variable, range);
                    self.path(range, &name)
                }
                (true, false) => format!("(({block}*){viewed})"),
                (true, true) => return printer.refuse("two arrays of buffers at one binding of an argument buffer"),
            };
            return printer.names.set(variable.id, &path);
        }
        if is_array {
            self.open_array(printer, variable, range);
            let element = |index| match is_view {
                true => format!("({block}*){viewed}[{index}]"),
                false => {
                    let element = printer.names.claim(&format!("{name}_{index}"));
                    self.add(
                        Range { first: range.first.saturating_add(index), count: 1, ..range },
                        &element,
                        &format!("{block}*"),
                        is_written,
                    );
                    element
                }
            };
            let elements: Vec<String> = (0..count.min(Table::Buffers.attribute().1 + 1)).map(element).collect();
            self.entry.prologue.push(format!("{block}* {name}[] = {{{}}};", elements.join(", ")));
            return self.entry.share(printer, variable.id, &format!("{block}* thread*"));
        } else if is_view {
            let start = if owner.ty == owner.element { format!("&{viewed}") } else { format!("{viewed}[0]") };
            self.entry.prologue.push(format!("{block}& {name} = *({block}*){start};"));
        } else {
            self.add(range, &name, &format!("{block}&"), is_written);
        }
        self.entry.share(printer, variable.id, &format!("{block}&"));
    }

    fn handles(&mut self, printer: &mut Printer, variable: &GlobalVariable, resource: Resource) {
        let (id, name, source) = (variable.id, printer.names.get(variable.id), indices::slot(variable));
        let is_written = matches!(variable.kind, Kind::StorageImage | Kind::StorageTexelBuffer);
        self.add(resource.own, &name, &functions::handles_type(printer, id, Half::Texture), is_written);
        self.open_array(printer, variable, resource.own);
        let kind = if resource.sampler.is_some() { Kind::SampledImage } else { variable.kind };
        self.record(&name, kind.name(), source, resource.own);
        let mut names = vec![self.path(resource.own, &name)];
        if let Some(range) = resource.sampler {
            let sampler =
                printer.names.claim(&format!("{name}{}", printer.language.options.made_up_name("_sampler", "Smplr")));
            self.add(range, &sampler, &functions::handles_type(printer, id, Half::Sampler), false);
            self.record(&sampler, Kind::Sampler.name(), source, range);
            names.push(self.path(range, &sampler));
            printer.language.samplers.insert(id, names[1].clone());
        }
        printer.names.set(id, &names[0]);
        if !matches!(resource.own.table, Table::Arguments(_)) {
            let parameters = functions::handle_parameters(printer, id);
            self.entry.shared.push(Shared { id, parameters, in_entry_point: names.clone(), names });
        }
    }

    /// An input attachment that is read by framebuffer fetch.
    fn colour(&mut self, printer: &mut Printer, variable: &GlobalVariable) {
        need(printer, versions::FRAMEBUFFER_FETCH);
        let (module, name) = (printer.module, printer.names.get(variable.id));
        let Some(scalar) = module.image_type(variable.ty).and_then(|image| module.scalar(image.texel)) else {
            return printer.refuse("framebuffer fetch from an array of attachments");
        };
        let ty = printer.capture(|printer| types::shape(printer, Shape::vector(scalar, 4)));
        self.entry
            .parameters
            .push(format!("{ty} {name} [[color({})]]", variable.decorations.input_attachment.unwrap_or(0)));
        self.entry.share(printer, variable.id, &ty);
    }

    /// A buffer does not know its size, so the host gives a table of sizes: one for the entry point's own buffers, and
    /// one in each argument buffer that needs it.
    fn sizes(&mut self, printer: &mut Printer, variables: &[&GlobalVariable]) {
        let facts = &printer.language.facts;
        let measured = variables.iter().filter(|it| facts.traits.get(it.id).contains(Traits::MEASURED));
        let tables: Vec<Table> =
            measured.filter_map(|it| Some(facts.indices.resources.get(&it.id)?.own.table)).collect();
        if tables.is_empty() {
            return;
        }
        let name = printer.names.claim(printer.language.options.made_up_name("buffer_sizes", "spvBufferSizeConstants"));
        let mut seen = rustc_hash::FxHashSet::default();
        for table in tables.into_iter().filter(|&table| seen.insert(table)) {
            let first = if printer.language.options.conventions == Conventions::Tint { 30 } else { 25 };
            let mut range = Range { table, first, count: 1 };
            if table == Table::Buffers {
                printer.names.set(printer.language.facts.code.sizes, &name);
                self.entry.share(printer, printer.language.facts.code.sizes, "constant uint*");
            } else {
                let ends = self.arguments.iter().filter(|it| it.range.table == table).map(|it| it.range.end());
                range = printer.language.facts.indices.take(range);
                range.first = range.first.max(ends.max().unwrap_or(0));
            }
            self.add(range, &name, "constant uint*", false);
            self.record(&name, "buffer_sizes", None, range);
        }
        printer.language.sizes_name = name;
    }

    fn argument_buffer(&mut self, printer: &mut Printer, set: u32, id: Id) {
        let options = &printer.language.options;
        let space = if options.device_sets.contains(&set) { "const device" } else { "constant" };
        let ty = printer.names.claim(&format!("{}{set}", options.made_up_name("Set", "spvDescriptorSetBuffer")));
        let members = self.declarations(printer, Table::Arguments(set)).join(";\n    ");
        self.entry.structures += &format!("struct {ty} {{\n    {members};\n}};\n\n");
        let (range, name) = (Range { table: Table::Buffers, first: set, count: 1 }, self.sets[&set].clone());
        self.add(range, &name, &format!("{space} {ty}&"), false);
        self.record(&name, "argument_buffer", None, range);
        self.entry.share(printer, id, &format!("{space} {ty}&"));
    }

    /// The arguments of one table with their attributes, in the order of their indices, which must not overlap.
    fn declarations(&self, printer: &mut Printer, table: Table) -> Vec<String> {
        let mut arguments: Vec<&Argument> = self.arguments.iter().filter(|it| it.range.table == table).collect();
        arguments.sort_by_key(|it| it.range.first);
        let (attribute, limit) = table.attribute();
        // SPIRV-Cross leaves the limits to Metal's compiler, and a build may translate shaders that it never uses there.
        let is_limited = table == Table::Buffers || printer.language.options.conventions != Conventions::SpirvCross;
        if let Some([one, other]) = arguments.windows(2).find(|pair| pair[0].range.end() > pair[1].range.first) {
            printer.refuse(format_args!(
                "both `{}` and `{}` at [[{attribute}({})]]",
                one.name, other.name, other.range.first
            ));
        } else if let Some(last) = arguments.last().filter(|last| is_limited && last.range.end() > limit) {
            let (name, index) = (&last.name, last.range.end() - 1);
            printer.refuse(format_args!("`{name}` at [[{attribute}({index})]]: there are only {limit} such indices"));
        }
        let is_interlocked = printer.module.modes().any(|it| {
            use ExecutionMode as M;
            matches!(
                it.mode,
                M::PixelInterlockOrderedEXT
                    | M::PixelInterlockUnorderedEXT
                    | M::SampleInterlockOrderedEXT
                    | M::SampleInterlockUnorderedEXT
            )
        });
        let declare = |Argument { range, declaration, suffix, is_written, .. }: &Argument| {
            let order = if is_interlocked && *is_written { ", raster_order_group(0)" } else { "" };
            format!("{declaration} [[{attribute}({}){order}]]{suffix}", range.first)
        };
        arguments.into_iter().map(declare).collect()
    }
}

/// Writes how many elements the array at the end of a buffer has, from the buffer's size in bytes.
pub fn array_length(printer: &mut Printer, id: Id, context: Precedence) {
    let (module, pointer, member) = (printer.module, printer.module.argument(id, 0), printer.module.literal(id, 1));
    let ((buffer, indices), facts) = (printer.path(pointer), &printer.language.facts);
    let Some(Resource { own, .. }) = facts.indices.resources.get(&buffer).copied() else {
        return printer.refuse("the length of a buffer that is chosen by a pointer");
    };
    let block = module.pointee(pointer);
    let offset = module.members(block)[member as usize].decorations.offset.unwrap_or(0);
    let stride = module.array_stride(module.member_type(block, member)).unwrap_or(1);
    let table = match facts.code.argument_buffers.iter().find(|&&(set, _)| own.table == Table::Arguments(set)) {
        Some(&(_, set)) => format!("{}.{}", printer.names.get(set), printer.language.sizes_name),
        None => printer.names.get(facts.code.sizes),
    };
    // Tint has a size only for each buffer that ends in such an array.
    let is_open = |it: &&GlobalVariable| {
        module.members(it.element).last().is_some_and(|it| module[it.ty].op == Op::TypeRuntimeArray)
    };
    let place = match printer.language.options.conventions {
        Conventions::Tint => facts.variables.iter().take_while(|it| it.id != buffer).filter(is_open).count() as u32,
        _ => own.first,
    };
    printer.bracketed(Precedence::Product, context, |printer| {
        write!(printer, "{}{table}[{place}", if offset > 0 { "(" } else { "" });
        for &index in &indices {
            printer.push(" + ");
            printer.converted(index, Scalar::U32, Precedence::Product);
        }
        if offset > 0 { write!(printer, "] - {offset}u) / {stride}u") } else { write!(printer, "] / {stride}u") }
    });
}
