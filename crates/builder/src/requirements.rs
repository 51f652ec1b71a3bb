//! Capabilities and extensions, worked out from the grammar's rows for what was emitted.

use shadewright_source::Diagnostic;
use shadewright_spirv::{Capability, Extension, Op, Row, Version};

use crate::Builder;
use crate::section::{push, push_with_text};

/// What the module has been found to need so far.
#[derive(Default)]
pub(crate) struct Requirements {
    capabilities: Vec<Capability>,
    extensions: Vec<String>,
    /// Extensions of the source language, without their prefix.
    preferred: Vec<&'static str>,
    /// Rows that any of several things would enable. They are settled last, when all the others are known.
    rows: Vec<&'static Row>,
    /// One bit for each of the core opcodes that has been looked up.
    seen_ops: [u64; 8],
}

impl Builder {
    /// Declares a capability, and the extension that it needs in this version.
    pub fn require(&mut self, capability: Capability) {
        if !self.requirements.capabilities.contains(&capability) {
            self.requirements.capabilities.push(capability);
            self.require_version(capability.row());
        }
    }

    /// Declares an extension that no instruction or enumerant implies, such as one that a shader spells out.
    pub fn require_extension(&mut self, name: &str) {
        if !self.requirements.extensions.iter().any(|known| known == name) {
            self.requirements.extensions.push(name.to_owned());
        }
    }

    /// Where several extensions would do, picks `SPV_NAME`. A device may have only the one that the shader named.
    pub fn prefer_extension(&mut self, name: &'static str) {
        self.requirements.preferred.push(name);
    }

    /// Whether a capability has been declared, or is implied by one that has.
    pub fn has_capability(&self, wanted: Capability) -> bool {
        self.requirements.capabilities.iter().any(|&declared| implies(declared, wanted))
    }

    /// Declares what enables an enumerant, such as an image operand.
    #[inline(never)]
    pub fn require_row(&mut self, row: Option<&'static Row>) {
        let Some(row) = row.filter(|row| !row.is_unconditional()) else { return };
        let is_always_met = row.capabilities().iter().any(|&it| it == Capability::Shader || it == Capability::Matrix);
        if is_always_met && row.first_version().is_some_and(|first| first <= self.version) {
            return;
        }
        if !self.requirements.rows.iter().any(|&known| std::ptr::eq(known, row)) {
            self.requirements.rows.push(row);
            if let &[only] = row.capabilities()
                && !is_always_met
            {
                self.require(only);
            }
            self.require_version(Some(row));
        }
    }

    #[inline(always)]
    pub(crate) fn require_op(&mut self, op: Op) {
        if self.requirements.seen_ops.get(usize::from(op.0 / 64)).is_none_or(|seen| seen >> (op.0 % 64) & 1 == 0) {
            self.require_new_op(op);
        }
    }

    #[cold]
    fn require_new_op(&mut self, op: Op) {
        if let Some(seen) = self.requirements.seen_ops.get_mut(usize::from(op.0 / 64)) {
            *seen |= 1 << (op.0 % 64);
        }
        self.require_row(op.row());
    }

    /// Fails if the row is newer than the module and no extension brings it.
    fn require_version(&mut self, row: Option<&Row>) {
        let Some(row) = row.filter(|row| row.extensions().is_empty()) else { return };
        let by_extension = row.capabilities().iter().any(|capability| !capability.extensions().is_empty());
        if let Some(first) = row.first_version().filter(|&first| first > self.version && !by_extension) {
            self.fail(too_new(row, first, self.version));
        }
    }

    /// Settles the open choices, and writes the `OpCapability` and `OpExtension` instructions.
    pub(crate) fn write_requirements(&mut self, words: &mut Vec<u32>) {
        self.require(Capability::Shader);
        shadewright_source::sort_by_number(&mut self.requirements.capabilities, |&it| {
            (it != Capability::Shader).into()
        });
        let rows = std::mem::take(&mut self.requirements.rows);
        for row in &rows {
            let choices = row.capabilities();
            if !choices.iter().any(|&choice| self.has_capability(choice)) {
                let for_shaders = choices.iter().find(|&&choice| !implies(choice, Capability::Kernel));
                for_shaders.into_iter().for_each(|&choice| self.require(choice));
            }
        }
        self.settle_narrow_types();
        let capabilities = std::mem::take(&mut self.requirements.capabilities);
        for row in capabilities.iter().filter_map(|capability| capability.row()).chain(rows) {
            self.choose_extension(row);
        }
        for capability in capabilities {
            push(words, Op::Capability, [capability.0], &[]);
        }
        for extension in &self.requirements.extensions {
            push_with_text(words, Op::Extension, &[], extension, &[]);
        }
    }

    fn choose_extension(&mut self, row: &Row) {
        let names = || row.extensions().iter().copied().map(Extension::name);
        // `Groups` is core for kernels. A shader has it only through the extension.
        let is_core = row.first_version().is_some_and(|first| first <= self.version)
            && !Capability::Groups.row().is_some_and(|it| std::ptr::eq(it, row));
        if !is_core && !names().any(|name| self.requirements.extensions.iter().any(|known| known == name)) {
            let is_preferred = |name: &str| self.requirements.preferred.contains(&name.trim_start_matches("SPV_"));
            let rank = |name: &&str| (!is_preferred(name), !name.starts_with("SPV_KHR"), !name.starts_with("SPV_EXT"));
            names().min_by_key(rank).into_iter().for_each(|name| self.require_extension(name));
        }
    }
}

fn implies(declared: Capability, wanted: Capability) -> bool {
    declared == wanted || declared.capabilities().iter().any(|&implied| implies(implied, wanted))
}

#[cold]
fn too_new(row: &Row, first: Version, target: Version) -> Diagnostic {
    Diagnostic::error(
        "target-too-old",
        format!("this needs SPIR-V {first} (for {}), but the target is {target}", row.name()),
    )
    .help("choose a newer target with `--target-env`")
}
