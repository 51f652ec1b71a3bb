//! Whatever WESL is accepted gives a valid module. A line `//-- NAME` starts the file `NAME.wesl`.
#![no_main]

use shadewright::source::{IncludeRequest, Included};
use shadewright::{CompileOptions, Request};

shadewright_fuzz_targets::text_target!(|text: &str| {
    let mut files = text.split("\n//-- ");
    let mut options = CompileOptions { validate: true, lint: true, ..CompileOptions::default() };
    options.define("ON", "true");
    options.define("COUNT", "4");
    let request = Request::new("main.wesl", files.next().unwrap_or_default()).with_options(options);
    let include = &mut |request: IncludeRequest| {
        let stem = request.name.trim_start_matches("./").strip_suffix(".wesl").ok_or("no such file")?;
        let text = files.clone().find_map(|file| file.strip_prefix(stem)?.strip_prefix('\n')).ok_or("no such file")?;
        Ok(Included { name: request.name.into(), text: text.into() })
    };
    if let Err(error) = request.compile_with_includes(include) {
        let message = error.to_string();
        assert!(error.output().diagnostics.iter().all(|it| it.code != "invalid-module"), "{message}");
    }
    request.analyse(include);
});
