//! The facts as tables, for people.

use std::collections::BTreeSet;
use std::fmt::{self, Display};

use shadewright_spirv::Id;

use crate::types::scalar_names;
use crate::{Kind, Member, Reflection, Size, Variable};

/// A column is no wider than this, so that one long name does not pad every row.
const WIDEST: usize = 40;

/// Prints nothing without rows, and leaves out columns that are empty throughout.
pub(crate) fn table<const N: usize>(
    f: &mut fmt::Formatter,
    title: &str,
    headings: [&str; N],
    rows: impl Iterator<Item = [String; N]>,
) -> fmt::Result {
    let rows: Vec<_> = rows.collect();
    if rows.is_empty() {
        return Ok(());
    }
    let widths: [usize; N] =
        std::array::from_fn(|column| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0));
    writeln!(f, "{title}")?;
    let mut line = String::new();
    for row in std::iter::once(headings.map(str::to_owned)).chain(rows) {
        line.clear();
        for column in (0..N).filter(|&column| widths[column] > 0) {
            line += "  ";
            let (start, text) = (line.len(), &row[column]);
            if text.bytes().all(|byte| matches!(byte, b' '..=b'~') && !b"\"'\\".contains(&byte)) {
                line += text;
            } else {
                line.extend(text.escape_debug());
            }
            let width = widths[column].max(headings[column].len()).min(WIDEST);
            line.extend(std::iter::repeat_n(' ', width.saturating_sub(line[start..].chars().count())));
        }
        writeln!(f, "{}", line.trim_end())?;
    }
    writeln!(f)
}

pub(crate) fn cell(value: Option<impl Display>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}

pub(crate) fn notes<const N: usize>(notes: [Option<String>; N]) -> String {
    notes.into_iter().flatten().collect::<Vec<_>>().join(", ")
}

impl Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&cell(self.value))?;
        self.spec_id.map_or(Ok(()), |id| write!(f, " (constant {id})"))
    }
}

impl Reflection {
    fn full_type_name(&self, id: Id) -> String {
        self.unwrap_arrays(id).1.iter().fold(self.type_name(id), |name, length| format!("{name}[{length}]"))
    }

    fn variable_row(&self, it: &Variable, used: &BTreeSet<Id>) -> [String; 8] {
        let when = |condition: bool, text: &str| condition.then(|| text.to_owned());
        let notes = notes([
            it.built_in.map(|it| format!("built-in {it}")),
            it.component.map(|it| format!("component {it}")),
            it.index.map(|it| format!("index {it}")),
            self.image_format(it.ty).map(|it| it.to_string()),
            when(it.is_read_only, "read-only"),
            when(it.is_write_only, "write-only"),
            when(!used.contains(&it.id), "unused"),
        ]);
        let kind =
            cell(Some(it.kind.name()).filter(|_| !matches!(it.kind, Kind::PushConstant | Kind::Input | Kind::Output)));
        let size = cell(self.block(it.ty).and_then(|block| block.size));
        let (name, ty) = (it.name.clone(), self.full_type_name(it.ty));
        [cell(it.set), cell(it.binding), cell(it.location), kind, name, ty, size, notes]
    }

    fn member_row(&self, it: &Member) -> [String; 6] {
        let notes = notes([
            it.built_in.map(|it| format!("built-in {it}")),
            self.array_stride(it.ty).map(|it| format!("array stride {it}")),
            it.matrix_stride.map(|it| format!("matrix stride {it}")),
            it.is_row_major.then(|| "row-major".to_owned()),
        ]);
        [cell(it.offset), cell(it.size), cell(it.location), it.name.clone(), self.full_type_name(it.ty), notes]
    }
}

impl Display for Reflection {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let workgroup = |[x, y, z]: [Size; 3]| format!("{x} x {y} x {z}");
        let entry_points = self
            .entry_points
            .iter()
            .map(|it| [it.name.clone(), it.stage.to_string(), cell(it.workgroup_size.map(workgroup))]);
        table(f, "Entry points", ["name", "stage", "workgroup size"], entry_points)?;
        #[cfg(feature = "wgsl")]
        if let Some(declared) = &self.wgsl {
            return self.wgsl_tables(declared, f);
        }

        let used = self.entry_points.iter().flat_map(|it| &it.accesses).map(|access| access.variable).collect();
        let mut variables: Vec<_> = self.variables.iter().collect();
        variables.sort_by_key(|it| (it.set, it.binding, it.location));
        let section = |kind: Kind| match kind {
            Kind::PushConstant => "Push constants",
            Kind::Input => "Inputs",
            Kind::Output => "Outputs",
            Kind::Other(_) => "Other variables",
            _ => "Descriptors",
        };
        for title in ["Descriptors", "Push constants", "Inputs", "Outputs", "Other variables"] {
            let rows = variables.iter().filter(|it| section(it.kind) == title).map(|it| self.variable_row(it, &used));
            table(f, title, ["set", "binding", "location", "kind", "name", "type", "size", "notes"], rows)?;
        }

        let constants = self.constants.iter().map(|it| {
            let ty = scalar_names(it.scalar).0.to_owned();
            [it.spec_id.to_string(), it.name.clone(), ty, it.default_value().to_string()]
        });
        table(f, "Specialization constants", ["id", "name", "type", "default"], constants)?;
        for (id, it) in self.structs() {
            let size = cell(it.size.map(|size| format!(" ({size} bytes)")));
            let title = format!("struct {}{size}", self.type_name(id).escape_debug());
            let members = it.members.iter().map(|member| self.member_row(member));
            table(f, &title, ["offset", "size", "location", "name", "type", "notes"], members)?;
        }
        Ok(())
    }
}
