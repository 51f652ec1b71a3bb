//! The records of the module itself: its target, variables, aliases and function headers.

use super::attributes::FUNCTION;
use super::text::{self, quoted};
use super::types::Type;
use super::*;

const VARIABLE: u64 = 7;
const FUNCTION_HEADER: u64 = 8;
const ALIAS: u64 = 9;

/// By number, with `-` for external, which has no word; several numbers are older spellings.
const LINKAGES: &str = "- weak appending internal linkonce - - extern_weak common private weak_odr linkonce_odr \
    available_externally private private linkonce_odr weak weak_odr linkonce linkonce_odr";
const VISIBILITIES: &str = "- hidden protected";
const STORAGE_CLASSES: &str = "- dllimport dllexport";
const THREAD_LOCAL_MODES: &str =
    "- thread_local thread_local(localdynamic) thread_local(initialexec) thread_local(localexec)";

#[derive(Default)]
pub(super) struct Globals<'a> {
    /// One for each of the first values.
    records: Vec<Record<'a>>,
    /// The statements about the target, as they are printed.
    target: Vec<String>,
    sections: Vec<String>,
    collectors: Vec<String>,
    /// Each one's name and selection kind.
    comdats: Vec<(String, &'static str)>,
}

pub(super) fn alignment(encoded: u64, record: Record) -> Result<Option<u64>> {
    if encoded > 32 {
        Err(record.fault("an alignment is too large"))
    } else {
        Ok(encoded.checked_sub(1).map(|power| 1 << power))
    }
}

/// With a space before it, unless it is the default.
pub(super) fn calling_convention(number: u64) -> String {
    match number {
        0 => String::new(),
        8 => " fastcc".to_owned(),
        9 => " coldcc".to_owned(),
        _ => format!(" cc{number}"),
    }
}

/// Prints the word that each `(words, operand)` chooses, after a space.
fn print_words(record: Record, choices: &[(&'static str, usize)], out: &mut Listing) -> Result<()> {
    for &(words, operand) in choices {
        match record.choose(words, record.optional(operand), "a known property of a global")? {
            "-" => {}
            word => _ = out.push(" ").push(word),
        }
    }
    Ok(())
}

/// The item of a list that an operand numbers from 1, if it is not 0.
fn listed<'l, T>(list: &'l [T], record: Record, operand: usize) -> Result<Option<&'l T>> {
    let index = record.optional(operand).checked_sub(1);
    index
        .map(|index| list.get(index as usize).ok_or_else(|| record.fault("a global's section or comdat is missing")))
        .transpose()
}

impl<'a> Module<'a> {
    pub(super) fn read_globals(&mut self, module: Block<'a>) -> Result<()> {
        for record in module.records() {
            let globals = &mut self.globals;
            match (record.code, record.operands) {
                (1, &[version @ (0 | 1)]) => self.has_relative_ids = version == 1,
                (1, _) => return Err(record.fault("this bitcode is from a later LLVM than 3.7, so it is not DXIL")),
                (2, text) => globals.target.push(format!("target triple = {}", quoted(text))),
                (3, text) => globals.target.insert(0, format!("target datalayout = {}", quoted(text))),
                (4, text) => globals.target.push(format!("module asm {}", quoted(text))),
                (5, text) => globals.sections.push(quoted(text)),
                (11, text) => globals.collectors.push(quoted(text)),
                (12, [kind, _, name @ ..]) => {
                    let kind =
                        record.choose("any any exactmatch largest noduplicates samesize", *kind, "a kind of comdat")?;
                    globals.comdats.push((text::name(name), kind));
                }
                (VARIABLE | FUNCTION_HEADER | ALIAS, &[ty, flags, ..]) => {
                    let ty = self.types.id(ty, record)?;
                    let ty = match (record.code, &self.types[ty]) {
                        (VARIABLE, _) if flags & 2 != 0 => self.types.derive(Type::Pointer(ty, flags >> 2)),
                        (FUNCTION_HEADER, Type::Function { .. }) => self.types.derive(Type::Pointer(ty, 0)),
                        _ => ty,
                    };
                    globals.records.push(record);
                    self.values.push(Value { ty, kind: ValueKind::Global, name: String::new() });
                }
                (VARIABLE | FUNCTION_HEADER | ALIAS, _) => return Err(record.too_short()),
                _ => {}
            }
        }
        Ok(())
    }

    fn globals_of(&self, code: u64) -> Vec<(usize, Record<'a>)> {
        self.globals.records.iter().copied().enumerate().filter(|(_, record)| record.code == code).collect()
    }

    /// Those without a name are numbered in the order in which they are printed.
    pub(super) fn name_globals(&mut self, module: Block) -> Result<()> {
        for record in module.records_in(SYMBOL_TABLE_BLOCK) {
            let ([id], name) = record.split()?;
            self.value(id, record)?;
            self.values[id as usize].name = text::name(name);
        }
        let mut numbers = 0..;
        for (id, _) in [VARIABLE, ALIAS, FUNCTION_HEADER].map(|code| self.globals_of(code)).concat() {
            let name = &mut self.values[id].name;
            name.extend(name.is_empty().then(|| numbers.next()).flatten().map(|number| number.to_string()));
        }
        Ok(())
    }

    pub(super) fn print_target(&self, out: &mut Listing) {
        writeln!(out, "; ModuleID = '{}'", self.options.module_id.escape_debug());
        self.globals.target.iter().for_each(|line| _ = out.push(line).push("\n"));
    }

    pub(super) fn print_variables(&self, out: &mut Listing) -> Result<()> {
        self.globals.comdats.iter().for_each(|(name, kind)| write!(out, "\n${name} = comdat {kind}\n"));
        let all = [VARIABLE, ALIAS].map(|code| self.globals_of(code)).concat();
        out.push(if all.is_empty() { "" } else { "\n" });
        for (id, record) in all {
            write!(out, "@{} =", self.values[id].name);
            if record.code == VARIABLE {
                self.print_variable(self.values[id].ty, record, out)?;
            } else {
                let words = [
                    (LINKAGES, 2),
                    (VISIBILITIES, 3),
                    (STORAGE_CLASSES, 4),
                    (THREAD_LOCAL_MODES, 5),
                    ("- unnamed_addr", 6),
                ];
                print_words(record, &words, out)?;
                self.print_typed(record.optional(1), record, 0, out.push(" alias "))?;
            }
            out.push("\n");
        }
        Ok(())
    }

    fn print_variable(&self, pointer: TypeId, record: Record, out: &mut Listing) -> Result<()> {
        let ([_, flags, initializer, linkage], _) = record.split()?;
        out.push(if initializer == 0 && matches!(linkage, 0 | 5 | 6) { " external" } else { "" });
        let words =
            [(LINKAGES, 3), (VISIBILITIES, 6), (STORAGE_CLASSES, 10), (THREAD_LOCAL_MODES, 7), ("- unnamed_addr", 8)];
        print_words(record, &words, out)?;
        if let Type::Pointer(_, space @ 1..) = self.types[pointer] {
            write!(out, " addrspace({space})");
        }
        print_words(record, &[("- externally_initialized", 9)], out)?;
        self.types.print(
            self.types.pointee(pointer, record)?,
            out.push(if flags & 1 == 0 { " global " } else { " constant " }),
        );
        if initializer != 0 {
            self.print_value(initializer - 1, record, 0, out.push(" "))?;
        }
        self.print_placement(record, [5, 11, 4], ",", out)
    }

    /// The section, the comdat and the alignment, which are these operands.
    fn print_placement(
        &self,
        record: Record,
        [section, comdat, align]: [usize; 3],
        separator: &str,
        out: &mut Listing,
    ) -> Result<()> {
        if let Some(section) = listed(&self.globals.sections, record, section)? {
            write!(out, "{separator} section {section}");
        }
        if let Some((name, _)) = listed(&self.globals.comdats, record, comdat)? {
            write!(out, "{separator} comdat(${name})");
        }
        if let Some(bytes) = alignment(record.optional(align), record)? {
            write!(out, "{separator} align {bytes}");
        }
        Ok(())
    }

    pub(super) fn print_functions(&mut self, module: Block<'a>, out: &mut Listing) -> Result<()> {
        let mut bodies = module.blocks(FUNCTION_BLOCK);
        for (id, record) in self.globals_of(FUNCTION_HEADER) {
            let ([_, _, is_declaration, _, attributes], _) = record.split()?;
            let signature = self.types.pointee(self.values[id].ty, record)?;
            let Type::Function { result, parameters, is_variadic } = self.types[signature].clone() else {
                return Err(record.fault("a function's type is not that of a function"));
            };
            let block = (is_declaration == 0)
                .then(|| bodies.next().ok_or_else(|| record.fault("a function's body is missing")));
            let first_value = self.values.len();
            let body = block.transpose()?.map(|block| self.read_function(block, &parameters)).transpose()?;

            if let Some(text) = self.attributes.text(attributes, FUNCTION) {
                write!(out, "\n; Function Attrs: {text}");
            }
            out.push(if body.is_some() { "\ndefine" } else { "\ndeclare" });
            print_words(record, &[(LINKAGES, 3), (VISIBILITIES, 7), (STORAGE_CLASSES, 11)], out)?;
            self.attributes.print(attributes, 0, out.push(&calling_convention(record.optional(1))));
            self.types.print(result, out.push(" "));
            write!(out, " @{}(", self.values[id].name);
            for (at, &parameter) in parameters.iter().enumerate() {
                self.types.print(parameter, out.separate(at));
                self.attributes.print(attributes, at as u64 + 1, out);
                let name = body.as_ref().map(|_| &self.values[first_value + at].name);
                name.filter(|name| !function::is_number(name)).into_iter().for_each(|name| write!(out, " %{name}"));
            }
            if is_variadic {
                out.separate(parameters.len()).push("...");
            }
            self.print_function_tail(record, out.push(")"))?;
            body.map(|body| self.print_body(&body, out)).transpose()?;
            out.push("\n").check()?;
            self.values.truncate(first_value);
        }
        Ok(())
    }

    fn print_function_tail(&mut self, record: Record, out: &mut Listing) -> Result<()> {
        print_words(record, &[("- unnamed_addr", 9)], out)?;
        self.attributes.print(record.optional(4), FUNCTION, out);
        self.print_placement(record, [6, 12, 5], "", out)?;
        if let Some(collector) = listed(&self.globals.collectors, record, 8)? {
            write!(out, " gc {collector}");
        }
        for (word, operand) in [(" prefix ", 13), (" prologue ", 10), (" personality ", 14)] {
            record
                .optional(operand)
                .checked_sub(1)
                .map(|id| self.print_typed(id, record, 0, out.push(word)))
                .transpose()?;
        }
        Ok(())
    }
}
