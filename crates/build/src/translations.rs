//! A shader in each language among its `targets`.

use shadewright::translate::{Language, Translation};
use shadewright::{CompileOptions, Output};

use crate::files::Files;
use crate::matrix::Job;

/// One entry point of a shader, in a language other than SPIR-V.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Text {
    /// The name of its file, within the folder of the outputs.
    pub file: String,
    /// The text, with its names and bindings.
    pub translation: Translation,
}

impl Job {
    pub(crate) fn wants_spirv(&self) -> bool {
        self.entry.targets.as_ref().is_none_or(|all| all.iter().any(|it| it.language.is_none()))
    }

    /// The texts of a shader whose module is `words`, and the outcome of each translation that failed.
    ///
    /// Each starts from the source again, since a back end wants names and lines that the module may lack.
    pub(crate) fn translate(&self, words: &[u32], files: &Files) -> Result<(Vec<Text>, Vec<Output>), String> {
        let products: Vec<_> = self.entry.targets.iter().flatten().filter(|it| it.language.is_some()).collect();
        let (mut texts, mut failures) = (Vec::new(), Vec::new());
        if products.is_empty() {
            return Ok((texts, failures));
        }
        let entry_points = shadewright::reflect::reflect(words).map_err(|error| error.to_string())?.entry_points;
        for product in products {
            // Only WGSL can hold several entry points. In any other language each gets a file.
            let apart = entry_points.len() > 1 && product.language != Some(Language::Wgsl);
            let chosen = if apart { entry_points.iter().map(|it| Some(&it.name)).collect() } else { vec![None] };
            for entry_point in chosen {
                let mut options = CompileOptions { preserve_bindings: true, ..self.options()? };
                options.entry_point = entry_point.cloned().or(options.entry_point);
                let mut output = self.run(options, product.target.clone(), files)?;
                let infix = entry_point.map_or(String::new(), |name| format!(".{name}"));
                match output.artifacts.pop().and_then(|it| it.translation) {
                    Some(translation) => {
                        texts.push(Text { file: format!("{}{infix}.{}", self.name, product.suffix), translation })
                    }
                    None => failures.push(output),
                }
            }
        }
        Ok((texts, failures))
    }
}
