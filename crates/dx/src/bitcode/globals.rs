//! The records of the module itself: its target, variables, aliases and functions.
//!
//! Most properties of a global are optional operands, which are named here by their positions in its record.

use super::codes::module::{self, ALIAS, ASM, COMDAT, DATALAYOUT, GCNAME, GLOBALVAR, SECTIONNAME, TRIPLE, VERSION};
use super::text::{self, quoted};
use super::types::Type;
use super::*;

/// By number, with `-` for external, which has no word; several numbers are older spellings.
pub(super) const LINKAGES: &str = "- weak appending internal linkonce - - extern_weak common private weak_odr linkonce_odr \
    available_externally private private linkonce_odr weak weak_odr linkonce linkonce_odr";
pub(super) const VISIBILITIES: &str = "- hidden protected";
pub(super) const STORAGE_CLASSES: &str = "- dllimport dllexport";
const THREAD_LOCAL_MODES: &str =
    "- thread_local thread_local(localdynamic) thread_local(initialexec) thread_local(localexec)";

#[derive(Default)]
pub(super) struct Globals<'a> {
    /// One for each of the first values.
    records: Vec<Record<'a>>,
    /// The statements about the target, as they are printed.
    target: Vec<String>,
    sections: Vec<String>,
    pub collectors: Vec<String>,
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
pub(super) fn print_words(record: Record, choices: &[(&'static str, usize)], out: &mut Listing) -> Result<()> {
    for &(words, operand) in choices {
        match record.choose(words, record.optional(operand), "a known property of a global")? {
            "-" => {}
            word => _ = out.push(" ").push(word),
        }
    }
    Ok(())
}

/// The item of a list that an operand numbers from 1, if it is not 0.
pub(super) fn listed<'l, T>(list: &'l [T], record: Record, operand: usize) -> Result<Option<&'l T>> {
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
                (VERSION, &[version @ (0 | 1)]) => self.has_relative_ids = version == 1,
                (VERSION, _) => {
                    return Err(record.fault("this bitcode is from a later LLVM than 3.7, so it is not DXIL"));
                }
                (TRIPLE, text) => globals.target.push(format!("target triple = {}", quoted(text))),
                (DATALAYOUT, text) => globals.target.insert(0, format!("target datalayout = {}", quoted(text))),
                (ASM, text) => globals.target.push(format!("module asm {}", quoted(text))),
                (SECTIONNAME, text) => globals.sections.push(quoted(text)),
                (GCNAME, text) => globals.collectors.push(quoted(text)),
                (COMDAT, [kind, _, name @ ..]) => {
                    let kind =
                        record.choose("any any exactmatch largest noduplicates samesize", *kind, "a kind of comdat")?;
                    globals.comdats.push((text::name(name), kind));
                }
                (GLOBALVAR | module::FUNCTION | ALIAS, &[ty, flags, ..]) => {
                    let ty = self.types.id(ty, record)?;
                    let ty = match (record.code, &self.types[ty]) {
                        // Bit 1 says that the type is the variable's own, and that an address space follows.
                        (GLOBALVAR, _) if flags & 2 != 0 => self.types.derive(Type::Pointer(ty, flags >> 2)),
                        (module::FUNCTION, Type::Function { .. }) => self.types.derive(Type::Pointer(ty, 0)),
                        _ => ty,
                    };
                    globals.records.push(record);
                    self.values.push(Value { ty, kind: ValueKind::Global, name: String::new() });
                }
                (GLOBALVAR | module::FUNCTION | ALIAS, _) => return Err(record.too_short()),
                _ => {}
            }
        }
        Ok(())
    }

    pub(super) fn globals_of(&self, code: u64) -> Vec<(usize, Record<'a>)> {
        self.globals.records.iter().copied().enumerate().filter(|(_, record)| record.code == code).collect()
    }

    /// Those without a name are numbered in the order in which they are printed.
    pub(super) fn name_globals(&mut self, module: Block) -> Result<()> {
        for record in module.records_in(block::VALUE_SYMTAB) {
            let ([id], name) = record.split()?;
            self.value(id, record)?;
            self.values[id as usize].name = text::name(name);
        }
        let mut next = 0;
        for (id, _) in [GLOBALVAR, ALIAS, module::FUNCTION].map(|code| self.globals_of(code)).concat() {
            let name = &mut self.values[id].name;
            if name.is_empty() {
                (*name, next) = (next.to_string(), next + 1);
            }
        }
        Ok(())
    }

    pub(super) fn print_target(&self, out: &mut Listing) {
        writeln!(out, "; ModuleID = '{}'", self.options.module_id.escape_debug());
        self.globals.target.iter().for_each(|line| _ = out.push(line).push("\n"));
    }

    pub(super) fn print_variables(&self, out: &mut Listing) -> Result<()> {
        self.globals.comdats.iter().for_each(|(name, kind)| write!(out, "\n${name} = comdat {kind}\n"));
        let all = [GLOBALVAR, ALIAS].map(|code| self.globals_of(code)).concat();
        out.push(if all.is_empty() { "" } else { "\n" });
        for (id, record) in all {
            write!(out, "@{} =", self.values[id].name);
            if record.code == GLOBALVAR {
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
    pub(super) fn print_placement(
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
}
