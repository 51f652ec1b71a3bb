//! The editor's settings, which hold for each shader that no manifest lists.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::Value;
use shadewright::glsl::Stage;
use shadewright::source::{lints, normal_path};

use crate::Settings;

/// They have the names of a manifest's keys. Keys that are not ours are ignored, since editors add their own.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Written {
    stage: Option<String>,
    #[serde(alias = "targetEnv")]
    target_env: Option<String>,
    defines: BTreeMap<String, Value>,
    include: Vec<String>,
    allow: Vec<String>,
    packages: BTreeMap<String, String>,
    #[serde(alias = "packageRoot")]
    package_root: Option<String>,
}

/// Reads `{"shadewright": {...}}`, or what is inside it. Folders start at `base`. The error is a sentence for the user.
pub fn read(json: &Value, base: &str) -> Result<Settings, String> {
    let json = json.get("shadewright").unwrap_or(json);
    let written = Option::<Written>::deserialize(json).map_err(|error| error.to_string())?.unwrap_or_default();
    let folder = |path: &String| normal_path(&std::path::Path::new(base).join(path).to_string_lossy());
    let given = |text: Option<String>| text.filter(|text| !text.is_empty());
    let mut settings =
        Settings { include_folders: written.include.iter().map(folder).collect(), ..Settings::default() };
    let options = &mut settings.options;
    let stage = |name: String| Stage::from_name(&name).ok_or_else(|| format!("`{name}` is not a stage"));
    options.stage = given(written.stage).map(stage).transpose()?;
    options.target_env =
        given(written.target_env).map(|name| name.parse().map_err(|error| format!("{error}"))).transpose()?;
    options.allowed_lints = written.allow.iter().map(|name| lints::checked_name(name)).collect::<Result<_, _>>()?;
    options.wesl.packages = written.packages.iter().map(|(name, path)| (name.clone(), folder(path))).collect();
    options.wesl.root = given(written.package_root).as_ref().map(folder);
    for (name, value) in written.defines {
        let text = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
        // To a preprocessor, false is a macro that is not defined.
        if value != false {
            options.glsl.define(&name, if value == true { "1" } else { &text });
        }
        options.wesl.defines.push((name, text));
    }
    Ok(settings)
}
