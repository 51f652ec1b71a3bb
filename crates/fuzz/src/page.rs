//! The page that lists a campaign's findings. It has no script, and everything from a shader or a tool is escaped.

use serde_json::{Value, json};

/// A finding, as the page shows it. Its folder is named for its seed.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Entry {
    /// What failures with probably one cause have in common.
    pub signature: String,
    /// The name of the shader that was varied.
    pub shader: String,
    /// The first seed that showed it.
    pub seed: u64,
    /// How many variants had this signature.
    pub count: u64,
    /// What went wrong with the reduced shader.
    pub message: String,
    /// From the original to the variant, as a unified diff.
    pub difference: String,
    /// The reduced shader's source or listing.
    pub reduced: String,
    /// The names of the files in its folder.
    pub files: Vec<String>,
}

const HEAD: &str = r#"<!DOCTYPE html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src 'self' file:; style-src 'unsafe-inline'">
<title>Shadewright findings</title>
<style>
:root { color-scheme: light dark; font: 16px system-ui, sans-serif }
body { max-width: 80rem; margin: auto; padding: 1rem }
section { border-top: 1px solid #888; margin-top: 2rem }
h2, a { overflow-wrap: anywhere }
pre { overflow: auto; max-height: 32rem; padding: .5rem; background: #8882 }
.pair { display: grid; grid-template-columns: 1fr 1fr; gap: 1rem } .pair > * { min-width: 0; margin: 0 }
img { width: 16rem; max-width: 100%; image-rendering: pixelated; border: 1px solid #888 }
ins, del { text-decoration: none } ins { background: #2a45 } del { background: #e335 }
</style>
<h1>Shadewright findings</h1>
"#;

fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

impl Entry {
    /// The name of its folder.
    pub fn folder(&self) -> String {
        format!("seed-{}", self.seed)
    }

    pub(crate) fn to_json(&self) -> Value {
        let Entry { signature, shader, seed, count, message, difference, reduced, files } = self;
        json!({"signature": signature, "shader": shader, "seed": seed, "count": count, "message": message,
            "difference": difference, "reduced": reduced, "files": files})
    }

    pub(crate) fn from_json(json: &Value) -> Option<Entry> {
        let text = |key: &str| json[key].as_str().map(String::from);
        Some(Entry {
            signature: text("signature")?,
            shader: text("shader")?,
            seed: json["seed"].as_u64()?,
            count: json["count"].as_u64()?,
            message: text("message")?,
            difference: text("difference")?,
            reduced: text("reduced")?,
            files: serde_json::from_value(json["files"].clone()).ok()?,
        })
    }

    fn section(&self) -> String {
        let (folder, seed, count) = (self.folder(), self.seed, self.count);
        let [signature, shader, message, reduced] =
            [&self.signature, &self.shader, &self.message, &self.reduced].map(|it| escape(it));
        let links: Vec<_> =
            self.files.iter().map(|name| format!(r#"<a href="{folder}/{0}">{0}</a>"#, escape(name))).collect();
        let line = |line: &str| match line.as_bytes()[0] {
            b'+' => format!("<ins>{}</ins>", escape(line)),
            b'-' => format!("<del>{}</del>", escape(line)),
            _ => escape(line),
        };
        let figure = |name| {
            format!(
                r#"<figure><img src="{folder}/{name}.png" alt="{name} picture"><figcaption>{name}</figcaption></figure>"#
            )
        };
        let pictures = match self.files.iter().any(|name| name == "actual.png") {
            true => format!(r#"<div class="pair">{}{}</div>"#, figure("expected"), figure("actual")),
            false => String::new(),
        };
        let (links, difference) =
            (links.join(" · "), self.difference.split_inclusive('\n').map(line).collect::<String>());
        format!(
            r#"<section id="{folder}"><h2>{signature}</h2>
<p>Variants: {count}. The first is seed {seed}, of {shader}.</p><p>{links}</p><pre>{message}</pre>{pictures}
<div class="pair"><div><h3>What the variant changes</h3><pre>{difference}</pre></div>
<div><h3>Reduced</h3><pre>{reduced}</pre></div></div></section>
"#
        )
    }
}

/// The page for a campaign that has tried so many variants.
pub fn page(variants: u64, entries: &[Entry]) -> String {
    let item = |entry: &Entry| {
        format!("<li><a href=\"#{}\">{}</a> ({})\n", entry.folder(), escape(&entry.signature), entry.count)
    };
    let (list, sections): (String, String) = entries.iter().map(|entry| (item(entry), entry.section())).unzip();
    format!("{HEAD}<p>Variants: {variants}. Findings: {}.</p>\n<ol>{list}</ol>\n{sections}</html>\n", entries.len())
}
