//! From a request's input to what a host sees of it.

use shadewright_source::{Diagnostic, Includer};

use crate::reflect::{Reflection, reflect};
use crate::{Error, Output, Request, Target, request};

impl Request {
    /// Compiles the input, whatever the target, and gives its facts beside the module and the warnings. For WGSL they
    /// include what the source declares.
    pub fn reflect(&self, includer: &mut Includer) -> Result<(Reflection, Output), Error> {
        let output = request::run(&self.inputs, &Target::Spirv, &self.options, includer).into_result()?;
        let facts = reflect(output.words()).map_err(|error| error.to_string());
        #[cfg(feature = "wgsl")]
        let facts = match self.inputs[0].code {
            crate::Code::Wgsl(_) => {
                let plain = request::run(&self.inputs, &Target::Preprocessed, &self.options, includer).into_result()?;
                let declared =
                    crate::wgsl::declared(plain.text(), &self.options).map_err(|error| error.message.clone());
                facts.and_then(|facts| Ok(facts.with_wgsl(declared?)))
            }
            _ => facts,
        };
        match facts {
            Ok(facts) => Ok((facts, output)),
            Err(fault) => {
                Err(output.fail(Diagnostic::error("invalid-module", format!("{}: {fault}", self.inputs[0].name))))
            }
        }
    }
}
