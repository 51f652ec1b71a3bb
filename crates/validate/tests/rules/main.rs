//! Breaks each rule in a module that is otherwise valid, and shows the message. `README.md` explains the notation.

mod module;
mod names;

use std::fmt::Write;

use module::Module;

/// A line's text outside braces, and its choices.
struct Case<'a> {
    /// One more than there are choices.
    fixed: Vec<&'a str>,
    choices: Vec<Vec<&'a str>>,
}

impl<'a> Case<'a> {
    fn new(line: &'a str) -> Self {
        let mut case = Case { fixed: Vec::new(), choices: Vec::new() };
        for (index, piece) in line.split(['{', '}']).enumerate() {
            match index % 2 {
                0 => case.fixed.push(piece),
                _ => case.choices.push(piece.split('/').map(str::trim).collect()),
            }
        }
        case
    }

    /// The line with the first of each choice, except that choice number `changed` takes `replacement`.
    fn text(&self, changed: usize, replacement: &str) -> String {
        let chosen = self.choices.iter().enumerate().map(|(at, all)| if at == changed { replacement } else { all[0] });
        self.fixed.iter().zip(chosen.chain([""])).flat_map(|(fixed, chosen)| [*fixed, chosen]).collect()
    }
}

/// Each line of a file with the messages for its faults. Panics with every wrong verdict, if there is one.
fn messages(file: &str) -> String {
    let (mut common, mut shown, mut wrong) = (String::new(), String::new(), String::new());
    for line in file.replace("\n    ", " ").lines().filter(|line| !line.is_empty() && !line.starts_with('#')) {
        if let Some(text) = line.strip_prefix("==") {
            common = text.trim().to_owned();
            continue;
        }
        let case = Case::new(line);
        let verdict = |text: String| Module::new(&format!("{common} ; {text}")).and_then(|module| module.validate());
        match verdict(case.text(usize::MAX, "")) {
            Ok(None) => writeln!(shown, "\n{line}").unwrap(),
            Ok(Some(message)) | Err(message) => {
                writeln!(wrong, "{line}\n  should be valid: {message}").unwrap();
                continue;
            }
        }
        for (at, all) in case.choices.iter().enumerate() {
            for bad in &all[1..] {
                match verdict(case.text(at, bad)) {
                    Ok(Some(message)) => {
                        writeln!(shown, "  {{{} / {bad}}}\n    {}", all[0], message.replace('\n', "\n    "))
                    }
                    Ok(None) => writeln!(wrong, "{line}\n  should be refused with `{bad}`"),
                    Err(mistake) => writeln!(wrong, "{line}\n  with `{bad}`: {mistake}"),
                }
                .unwrap();
            }
        }
    }
    assert!(wrong.is_empty(), "{wrong}");
    shown
}

macro_rules! files {
    ($($name:ident)*) => {$(
        #[test]
        fn $name() {
            let text = include_str!(concat!("cases/", stringify!($name), ".txt"));
            let mut settings = insta::Settings::clone_current();
            settings.set_omit_expression(true);
            settings.set_prepend_module_to_snapshot(false);
            settings.bind(|| insta::assert_snapshot!(stringify!($name), messages(text)));
        }
    )*};
}

files! {
    structure types constants variables memory pointers arithmetic composites control_flow functions
    atomics groups images modes decorations layout interface built_ins glsl debug_info reflection
    kernel cooperative tensor graph qcom ray
}
