//! The generated parts of `docs/`.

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
    let groups: [(&str, &[Limit]); 10] = [
        ("All", limits::ALL),
        ("GLSL", limits::glsl::ALL),
        ("WGSL", limits::wgsl::ALL),
        ("SPIR-V, manifests", limits::spirv::ALL),
        ("Effort", limits::spirv::EFFORT),
        ("Optimiser", limits::opt::ALL),
        ("Translating", limits::translate::ALL),
        ("Running", limits::run::ALL),
        ("DirectX", limits::dx::ALL),
        ("Language server", limits::editor::ALL),
    ];
    let rows = groups
        .iter()
        .flat_map(|(area, limits)| limits.iter().map(move |it| format!("| {area} | {} |\n", limit_cells(it))));
    format!(
        "{NOTICE}\n# Limits\n\nThese hold for the commands, the old names, the Rust, C and C++ libraries, and the packages. \
         Past a limit, input is\nrefused at once, and the message names the limit or what is too large. The optimiser refuses \
         nothing: past its limits,\na call or a loop stays as it is. Nor do the limits of effort.\n\n\
         | Area | At most | What |\n|---|---:|---|\n{}",
        rows.collect::<String>()
    )
}

/// A bar for each race in the performance page: a job, a rival, two times and their ratio.
fn chart() -> String {
    let cells = |line: &'static str| line.split('|').map(str::trim).collect::<Vec<_>>();
    let race = |cells: Vec<&'static str>| {
        Some((*cells.get(1)?, *cells.get(2)?, cells.get(4)?.strip_suffix('x')?.parse::<f64>().ok()?))
    };
    let races: Vec<_> = include_str!("../../../docs/performance.md").lines().map(cells).filter_map(race).collect();
    let longest = races.iter().map(|&(.., ratio)| ratio).fold(1.0, f64::max);
    let bar = |(row, &(job, rival, ratio)): (usize, &(&str, &str, f64))| {
        let (top, width) = (36 + 24 * row, (300.0 * ratio / longest).round());
        let (baseline, label) = (top + 13, 198.0 + width);
        format!(
            "<text x='184' y='{baseline}' text-anchor='end'>{job}</text><rect x='192' y='{top}' width='{width}' height='17' \
             fill='#4878b8'/><text x='{label}' y='{baseline}'>{ratio}x {rival}</text>\n"
        )
    };
    let (bars, height): (String, _) = (races.iter().enumerate().map(bar).collect(), 44 + 24 * races.len());
    format!(
        "{NOTICE}\n<svg xmlns='http://www.w3.org/2000/svg' width='640' height='{height}' font-family='sans-serif' font-size='13'>\n\
         <rect width='640' height='{height}' fill='white'/>\n\
         <text x='192' y='22' font-weight='bold'>Times faster, one process a file</text>\n{bars}</svg>\n"
    )
}

fn pages() -> [(std::path::PathBuf, String); 3] {
    [("extensions.md", extensions()), ("limits.md", limits()), ("images/speed.svg", chart())]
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

/// A limit's number and what it counts. Whole mebibytes are given as such, and other numbers have their thousands marked.
fn limit_cells(limit: &limits::Limit) -> String {
    const MEBIBYTE: usize = 1 << 20;
    if let Some(what) = limit.what.strip_prefix("bytes ").filter(|_| limit.most.is_multiple_of(MEBIBYTE)) {
        return format!("{} MiB | {what}", limit.most / MEBIBYTE);
    }
    let digits = limit.most.to_string();
    let groups: Vec<_> = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
    format!("{} | {}", groups.join(","), limit.what)
}
