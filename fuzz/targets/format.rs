//! Formatting a second time changes nothing. The formatter itself checks that it keeps the tokens.
#![no_main]

use shadewright_format::{Style, Syntax, format};

shadewright_fuzz_targets::text_target!(|text: &str| {
    let syntax = if text.contains("fn ") { Syntax::Wgsl } else { Syntax::Glsl };
    if let Ok(once) = format(text, syntax, &Style::default()) {
        let twice = format(&once, syntax, &Style::default());
        assert!(twice.as_ref().is_ok_and(|twice| *twice == once), "a second run differs\n{once}\n{twice:?}");
    }
});
