//! Built-in variables, which are made when a shader first names them.

use shadewright_source::Span;
use shadewright_spirv::BuiltIn;

use super::Checker;
use super::scope::Symbol;
use crate::dialect::Status;
use crate::messages;
use crate::options::Stage;
use crate::program::{Usage, Variable, VariableId};
use crate::qualifiers::{Flags, Key, Precision, Qualifiers, Storage};
use crate::syntax::Identifier;
use crate::tables::{self, Number, RowType, VariableRow};
use crate::types::{Length, Member, Struct, Type};

impl Checker<'_, '_> {
    pub(super) fn built_in_symbol(&mut self, name: Identifier) -> Option<Symbol> {
        let rows = self.session.word(name.name)?.variables();
        let has_block = matches!(self.dialect.stage, Stage::Vertex | Stage::TessEvaluation | Stage::Geometry);
        let rank = |row: &&VariableRow| {
            (row.is_member && !has_block, !self.dialect.is_for_stage(row.gate), self.dialect.status(row.gate))
        };
        let row = rows.iter().min_by_key(rank).filter(|row| !row.is_type || self.dialect.status(row.gate).is_open())?;
        if row.is_member && !has_block {
            return None;
        }
        if self.dialect.status(row.gate) == Status::WrongSemantics && self.text(name.name).ends_with("ID") {
            self.report(messages::opengl_index(name.span, row.name(), &row.name().replace("ID", "Index")));
        } else {
            self.require_built_in(row.gate, name.name, name.span);
        }
        let is_too_old = row.built_in == Some(BuiltIn::FullyCoveredEXT) && !self.dialect.at_least(430, 320);
        self.forbid(is_too_old, name.span, messages::built_in_needs_newer_version);
        if let Some(&known) = self.predeclared.get(&name.name).filter(|_| row.built_in != Some(BuiltIn::WorkgroupSize))
        {
            return Some(known);
        }
        let symbol = match row {
            _ if row.is_member => return self.per_vertex_member(name),
            _ if row.is_type => Symbol::Type(self.row_type(row, name.span)),
            _ => Symbol::Variable(self.predeclare(row, name)),
        };
        self.predeclared.insert(name.name, symbol);
        Some(symbol)
    }

    /// A built-in structure type, by name.
    pub(super) fn built_in_type(&mut self, name: &str, span: Span) -> Type {
        let name = self.session.intern(name);
        if let Some(Symbol::Type(ty)) = self.built_in_symbol(Identifier { name, span }) { ty } else { Type::Error }
    }

    fn per_vertex_member(&mut self, name: Identifier) -> Option<Symbol> {
        let block = Identifier { name: self.session.intern("gl_PerVertex"), ..name };
        let Symbol::Variable(id) = self.built_in_symbol(block)? else { return None };
        let index = self.types().find_member(self.types().as_block(self.program.variables[id].ty)?, name.name);
        if index.is_none() && self.program.variables[id].usage.contains(Usage::REDECLARED) {
            self.report(messages::left_out_of_per_vertex(name.span, self.text(name.name)));
        }
        Some(index.map_or(Symbol::Unknown, |index| Symbol::Member(id, index)))
    }

    fn predeclare(&mut self, row: &'static VariableRow, name: Identifier) -> VariableId {
        let ty = self.row_type(row, name.span);
        let mut variable = Variable::new(name.name, name.span, ty, self.row_qualifiers(row, row.storage));
        (variable.built_in, variable.usage) = (row.built_in, Usage::PREDECLARED);
        let block = self.types().as_block(ty).and_then(|id| self.types().structs[id].name);
        variable.usage.set(Usage::ANONYMOUS, block == Some(name.name));
        if row.storage == Storage::Out {
            let keys: &[Key] = if block.is_some() { &[Key::XfbBuffer, Key::Stream] } else { &[Key::Stream] };
            variable.qualifiers.layout.inherit(&super::stage::Defaults::new(&self.dialect).output, keys);
            if self.dialect.stage == Stage::Fragment && row.built_in.is_none() && self.dialect.makes_spirv() {
                // `gl_FragColor` and `gl_FragData` are plain outputs in SPIR-V.
                variable.qualifiers.layout.set(Key::Location, 0);
            }
        }
        if row.storage != Storage::Const {
            return self.add_global(variable, block);
        }
        variable.qualifiers.flags |= Flags::CONST;
        let values: Vec<u64> = match row.built_in {
            Some(_) => Key::LOCAL_SIZE.map(|key| self.program.layout.get(key).unwrap_or(1).into()).into(),
            None => row.values().iter().map(|&number| self.number(number).cast_unsigned().into()).collect(),
        };
        let is_sized = Key::LOCAL_SIZE.iter().chain(&Key::LOCAL_SIZE_ID).any(|&key| self.program.layout.has(key));
        self.forbid(row.built_in.is_some() && !is_sized, name.span, messages::workgroup_size_not_declared);
        variable.initializer = Some(self.constant(ty, &values, name.span));
        let id = self.program.variables.push(variable);
        self.program.globals.extend(Some(id).filter(|_| row.built_in.is_none()));
        id
    }

    fn number(&self, number: Number) -> i32 {
        match number {
            Number::Literal(value) => value,
            Number::Resource(resource) => self.resource(resource) as i32,
            Number::Unsized => 0,
        }
    }

    fn row_qualifiers(&self, row: &VariableRow, storage: Storage) -> Qualifiers {
        let mut flags = row.flags;
        flags.set(
            Flags::INVARIANT,
            storage == Storage::Out
                && self.program.pragmas.contains(crate::preprocess::Pragmas::INVARIANT_ALL)
                && !matches!(row.ty, RowType::Group(_)),
        );
        let is_obeyed = self.dialect.is_es() || self.dialect.is_vulkan() && row.name().starts_with("gl_Subgroup");
        Qualifiers {
            storage: row.storage,
            flags,
            precision: if is_obeyed { row.precision } else { Precision::None },
            ..Qualifiers::default()
        }
    }

    fn row_type(&mut self, row: &VariableRow, span: Span) -> Type {
        let element = match row.ty {
            RowType::Plain(ty) => ty,
            RowType::Group(group) if row.storage == Storage::Uniform => {
                self.built_in_type(tables::group(group).0, span)
            }
            RowType::Group(group) => self.group_type(group, row.storage, span),
        };
        row.lengths().iter().rev().fold(element, |element, &length| {
            let length = if let Number::Unsized = length {
                Length::Unsized
            } else {
                Length::Known(self.number(length).max(1) as u32)
            };
            self.program.types.array(element, length)
        })
    }

    fn group_type(&mut self, group: u8, storage: Storage, span: Span) -> Type {
        let (name, rows) = tables::group(group);
        let mut members = Vec::new();
        for row in rows {
            if self.dialect.status(row.gate).is_open() {
                let qualifiers = Qualifiers { storage: Storage::Local, ..self.row_qualifiers(row, storage) };
                let member = Member::new(self.session.intern(row.name()), span, self.row_type(row, span), qualifiers);
                members.push(Member { built_in: row.built_in, is_optional: row.is_optional, ..member });
            }
        }
        let block = storage.is_varying().then(|| Qualifiers { storage, ..Qualifiers::default() });
        Type::Struct(self.program.types.add_struct(Struct {
            name: Some(self.session.intern(name)),
            span,
            members,
            block,
        }))
    }
}
