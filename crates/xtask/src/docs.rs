//! The pages of `docs/` that are tables from the code.

use anyhow::Result;
use shadewright_source::limits::{self, Limit};
use shadewright_spirv::Version;

const NOTICE: &str = "<!-- Written by `cargo xtask docs`. -->";

fn extensions() -> String {
    let mut rows: Vec<_> = shadewright_glsl::extensions().collect();
    rows.sort();
    let row = |(name, version): (&str, Version)| {
        format!("| `{name}` | {} |\n", if version > Version::V1_0 { version.to_string() } else { String::new() })
    };
    let count = rows.len();
    let rows: String = rows.into_iter().map(row).collect();
    format!(
        "{NOTICE}\n# GLSL extensions\n\n`#extension` knows these {count}. Some need a newer SPIR-V version than 1.0.\n\n\
         | Extension | SPIR-V |\n|---|---|\n{rows}"
    )
}

fn limits() -> String {
    let groups: [(&str, &[Limit]); 7] = [
        ("All", limits::ALL),
        ("GLSL", limits::glsl::ALL),
        ("WGSL", limits::wgsl::ALL),
        ("SPIR-V, manifests", limits::spirv::ALL),
        ("Optimiser", limits::opt::ALL),
        ("Running", limits::run::ALL),
        ("DirectX", limits::dx::ALL),
    ];
    let rows = groups
        .iter()
        .flat_map(|(area, limits)| limits.iter().map(move |it| format!("| {area} | {} | {} |\n", it.most, it.what)));
    format!(
        "{NOTICE}\n# Limits\n\nPast a limit, input is refused at once, and the message names the limit. The optimiser refuses \
         nothing: past its\nlimits, a call or a loop stays as it is.\n\n| Area | At most | Of |\n|---|---:|---|\n{}",
        rows.collect::<String>()
    )
}

fn pages() -> [(std::path::PathBuf, String); 2] {
    [("extensions.md", extensions()), ("limits.md", limits())]
        .map(|(name, text)| (crate::workspace_root().join("docs").join(name), text))
}

pub fn write() -> Result<()> {
    Ok(pages().into_iter().try_for_each(|(path, text)| std::fs::write(path, text))?)
}

#[test]
fn the_pages_are_current() {
    for (path, text) in pages() {
        assert!(std::fs::read_to_string(&path).unwrap() == text, "{} is stale: run `cargo xtask docs`", path.display());
    }
}
