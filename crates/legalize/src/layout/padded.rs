//! The way to each old value in a block that has been padded.

use std::rc::Rc;

use shadewright_ir::{Cursor, Id, Module, TypeId};
use shadewright_spirv::Op;

use super::accesses::{Site, Storage};

/// How a value is stored in the new block.
#[derive(Clone)]
pub(super) struct Plan {
    /// The type that stands for it there.
    pub ty: TypeId,
    pub form: Form,
}

#[derive(Clone)]
pub(super) enum Form {
    /// As it was.
    Same,
    /// A structure: for each old member, where it now is and in what form.
    Members(Rc<[(u32, Form)]>),
    /// An array, a matrix or a vector, with each part at its old index, in this form.
    Parts(Rc<Form>),
    /// As the first member of a padded structure, or the first component of a vector.
    First(Rc<Form>),
    /// A matrix whose rows are stored as this form stores columns.
    Transposed(Rc<Form>),
    /// A matrix or a vector whose parts are members of the structure around it, from the member's index on.
    Split,
}

impl Form {
    /// Appends the new indices for `path`, and tells whether they lead to the transpose of the old value. Gives `None`
    /// if they lead neither to that nor to the value itself.
    fn locate(&self, module: &mut Module, path: &[Id], indices: &mut Vec<Id>) -> Option<bool> {
        match (self, path) {
            (Form::Same, _) => {
                indices.extend(path);
                Some(false)
            }
            (Form::Members(members), [member, rest @ ..]) => {
                let (index, form) = &members[module.index(*member)? as usize];
                indices.push(module.word(*index));
                form.locate(module, rest, indices)
            }
            (Form::Parts(form), [index, rest @ ..]) => {
                indices.push(*index);
                form.locate(module, rest, indices)
            }
            (Form::First(form), _) => {
                indices.push(module.word(0));
                form.locate(module, path, indices)
            }
            (Form::Transposed(form), &[column, row]) => form.locate(module, &[row, column], indices),
            (Form::Transposed(form), []) => matches!(**form, Form::Same).then_some(true),
            (Form::Split, [part, rest @ ..]) => {
                let member = module.index(indices.pop()?)?.checked_add(module.index(*part)?)?;
                indices.push(module.word(member));
                Form::Same.locate(module, rest, indices)
            }
            _ => None,
        }
    }
}

impl Plan {
    fn locate(&self, module: &mut Module, path: &[Id]) -> Option<(Vec<Id>, bool)> {
        let mut indices = Vec::new();
        self.form.locate(module, path, &mut indices).map(|is_transposed| (indices, is_transposed))
    }
}

impl Storage for Plan {
    fn block(&self) -> TypeId {
        self.ty
    }

    fn load(&self, cursor: &mut Cursor, site: &mut Site, path: &[Id], ty: TypeId) -> Option<Id> {
        let (indices, is_transposed) = self.locate(cursor, path)?;
        let stored = site.load(cursor, &indices);
        Some(if is_transposed { cursor.emit(Op::Transpose, ty, stored) } else { stored })
    }

    fn store(&self, cursor: &mut Cursor, site: &mut Site, path: &[Id], mut value: Id) -> Option<()> {
        let (indices, is_transposed) = self.locate(cursor, path)?;
        if is_transposed {
            value = cursor.emit(Op::Transpose, cursor.indexed_type(self.ty, &indices), value);
        }
        site.store(cursor, &indices, value);
        Some(())
    }

    fn atomic(&self, cursor: &mut Cursor, site: &mut Site, path: &[Id], id: Id) -> Option<()> {
        let (indices, _) = self.locate(cursor, path)?;
        let pointer = site.pointer(cursor, &indices);
        cursor.set_operand(id, 0, pointer);
        cursor.keep(id);
        Some(())
    }

    fn array_length(&self, cursor: &mut Cursor, site: &mut Site, id: Id) -> Option<()> {
        let (block, last) = (site.pointer(cursor, &[]), cursor.member_count(self.ty)? - 1);
        cursor.keep_as(id, cursor[id].op, (block, last));
        Some(())
    }
}
