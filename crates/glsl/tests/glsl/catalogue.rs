//! Each message, whole, under a shader that earns it. The shaders are the lines of `faults/*.txt`:
//!
//! ```text
//! STAGE TARGET VERSION EXTENSIONS @ GLOBAL DECLARATIONS @ THE BODY OF MAIN
//! ```
//!
//! ` \n ` is a line break. An ESSL shader gets a default precision for `float`.

use shadewright_source::Diagnostic;

use crate::*;

fn options(target: &str) -> Options {
    match target {
        "vulkan" => recent(),
        "vulkan1.0" => Options::default(),
        "opengl" => Options { client: Client::OpenGl, ..Options::default() },
        "nospirv" => Options { client: Client::None, ..Options::default() },
        "relaxed" => Options { relaxed_rules: Some(Default::default()), auto_bindings: true, ..Options::default() },
        _ => panic!("no target is called {target}"),
    }
}

fn outcome(case: &str) -> Output {
    let mut parts = case.split(" @").map(|part| part.trim().replace(" \\n ", "\n"));
    let [head, globals, body] = [(); 3].map(|()| parts.next().unwrap_or_default());
    let [stage, target, rest @ ..] = &head.split(' ').collect::<Vec<_>>()[..] else { panic!("{case}") };
    let (extensions, version): (Vec<&str>, Vec<&str>) = rest.iter().partition(|word| word.starts_with("GL_"));
    let mut text = format!("#version {}\n", version.join(" "));
    text.extend(extensions.iter().map(|name| format!("#extension {name} : enable\n")));
    if version.contains(&"es") {
        text += "precision highp float;\n";
    }
    text += &format!("{globals}\nvoid main() {{\n{body}\n}}\n");
    compile(&[(&format!("a.{stage}"), &text)], &options(target))
}

/// A diagnostic with the text that it points at, its other places and its help.
fn whole(output: &Output, diagnostic: &Diagnostic) -> String {
    let quoted = |span| output.sources.text(span).replace('\n', " ");
    let place = diagnostic.span().map_or(String::new(), |span| format!(" at `{}`", quoted(span)));
    let mut text = format!("    {}[{}]{place}: {}\n", diagnostic.severity.name(), diagnostic.code, diagnostic.message);
    text.extend(diagnostic.secondary.iter().map(|it| format!("        at `{}`: {}\n", quoted(it.span), it.message)));
    text.extend(diagnostic.help.iter().map(|help| format!("        help: {help}\n")));
    text
}

fn report(cases: &str) -> String {
    let with_messages = |case| {
        let output = outcome(case);
        assert!(!output.diagnostics.is_empty(), "nothing is said of {case}");
        assert!(output.modules.is_empty() || errors_of(&output).is_empty(), "there is a module for {case}");
        format!("{case}\n") + &output.diagnostics.iter().map(|it| whole(&output, it)).collect::<String>()
    };
    cases.lines().map(with_messages).collect()
}

macro_rules! topics {
    ($($topic:ident),*) => {$(
        #[test]
        fn $topic() {
            let report = report(include_str!(concat!("faults/", stringify!($topic), ".txt")));
            insta::assert_snapshot!(report);
        }
    )*};
}

topics!(preprocessor, expressions, declarations, layouts, built_ins, linking);
