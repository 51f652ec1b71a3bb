//! `shadewright._native`. The typed functions that call it are in the folder `shadewright`.

use std::path::Path;

use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pythonize::{Depythonizer, pythonize};
use serde::de::DeserializeOwned;
use shadewright::source::{Diagnostic, decode};
use shadewright::wgsl::is_wesl;
use shadewright_build::{Files, Guard, Search};
use shadewright_calls::{Operation, Options, Reply, Source};

/// A value of the wrong type is a `TypeError` that names its argument.
fn read<T: DeserializeOwned>(value: &Bound<PyAny>) -> PyResult<T> {
    serde_path_to_error::deserialize(&mut Depythonizer::from_object(value))
        .map_err(|error| PyTypeError::new_err(error.to_string()))
}

/// With `folders`, includes are read from the disk, as the command reads them.
fn apply(
    operation: Operation,
    source: Source,
    options: Options,
    folders: Option<&[String]>,
) -> Result<Reply, Diagnostic> {
    let mut request = options.request(source)?;
    let Some(folders) = folders else {
        return Ok(operation.apply(request, &mut |_| Err("text can include files only with `include_folders`".into())));
    };
    let guard = Guard::default();
    let (files, name) = (Files::new(Path::new(""), &guard), &request.inputs[0].name);
    if is_wesl(name, &request.options) {
        files.locate_wesl(name, &mut request.options.wesl).map_err(|fault| Diagnostic::error("import", fault))?;
    }
    Ok(operation.apply(request, &mut files.includer(folders, Search::Beside)))
}

/// Carries out an operation, and lets other threads run meanwhile.
#[pyfunction]
fn call<'py>(
    python: Python<'py>,
    operation: &Bound<PyAny>,
    source: &Bound<PyAny>,
    options: &Bound<PyAny>,
    folders: Option<Vec<String>>,
) -> PyResult<Bound<'py, PyAny>> {
    let (operation, source, options) = (read(operation)?, read(source)?, read(options)?);
    let reply = python.detach(|| apply(operation, source, options, folders.as_deref()).unwrap_or_else(Reply::refusal));
    Ok(pythonize(python, &reply)?)
}

/// The text of a source file, in whichever encoding the command would take it.
#[pyfunction]
fn text_of(bytes: &[u8]) -> String {
    decode(bytes).into_owned()
}

#[pymodule]
fn _native(module: &Bound<PyModule>) -> PyResult<()> {
    module.add("VERSION", env!("CARGO_PKG_VERSION"))?;
    module.add_function(wrap_pyfunction!(call, module)?)?;
    module.add_function(wrap_pyfunction!(text_of, module)?)
}
