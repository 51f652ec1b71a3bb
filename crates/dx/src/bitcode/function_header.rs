//! Prints each function's header, around its body.

use super::attributes::FUNCTION;
use super::codes::module::{self};
use super::globals::{LINKAGES, STORAGE_CLASSES, VISIBILITIES, calling_convention, listed, print_words};
use super::types::Type;
use super::*;

impl<'a> Module<'a> {
    pub(super) fn print_functions(&mut self, module: Block<'a>, out: &mut Listing) -> Result<()> {
        let mut bodies = module.blocks(block::FUNCTION);
        for (id, record) in self.globals_of(module::FUNCTION) {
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
                if let Some(name) = name.filter(|name| !function::is_number(name)) {
                    write!(out, " %{name}");
                }
            }
            if is_variadic {
                out.separate(parameters.len()).push("...");
            }
            self.print_function_tail(record, out.push(")"))?;
            if let Some(body) = body {
                self.print_body(&body, out)?;
            }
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
            if let Some(id) = record.optional(operand).checked_sub(1) {
                self.print_typed(id, record, 0, out.push(word))?;
            }
        }
        Ok(())
    }
}
