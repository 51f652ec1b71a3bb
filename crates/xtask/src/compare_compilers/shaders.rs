//! Finds the shaders in a project's folder, and guesses what its build tells the compiler about them.

use std::collections::BTreeSet;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};

use anyhow::Result;
use shadewright_glsl::Stage;

/// Words that give away the stage of a file whose name does not, the surest first.
const STAGE_HINTS: [(&str, Stage); 6] = [
    ("SetMeshOutputs", Stage::Mesh),
    ("EmitMeshTasks", Stage::Task),
    ("local_size_x", Stage::Compute),
    ("gl_GlobalInvocationID", Stage::Compute),
    ("EmitVertex", Stage::Geometry),
    ("gl_Position", Stage::Vertex),
];

/// A file with a `main`.
pub struct Shader {
    pub path: PathBuf,
    pub text: String,
    stage: Stage,
    /// False for the versions that are too old for SPIR-V.
    pub may_be_spirv: bool,
}

pub struct Folder {
    shaders: Vec<Shader>,
    /// The folders in which some `#include` finds its file.
    include_folders: BTreeSet<PathBuf>,
    /// Changes when any included file does.
    pub header_hash: u64,
}

impl Folder {
    pub fn read(path: &Path) -> Result<Self> {
        let mut files = Vec::new();
        read_files(path, &mut files)?;
        files.sort();
        let included: BTreeSet<_> = files.iter().flat_map(|(_, text)| included_names(text)).collect();
        let (mut include_folders, mut hasher) = (BTreeSet::new(), DefaultHasher::new());
        for name in included {
            if let Some((header, text)) = files.iter().find(|(file, _)| file.ends_with(name)) {
                include_folders.extend(header.ancestors().nth(name.components().count()).map(Path::to_owned));
                text.hash(&mut hasher);
            }
        }
        let shaders = files.into_iter().filter_map(|(path, text)| Shader::new(path, text)).collect();
        Ok(Self { shaders, include_folders, header_hash: hasher.finish() })
    }

    /// At most `most` shaders, spread evenly over the folder.
    pub fn sample(&self, most: usize) -> Vec<&Shader> {
        let count = most.min(self.shaders.len());
        (0..count).map(|index| &self.shaders[index * self.shaders.len() / count]).collect()
    }

    /// The command line that compiles `shader`, without the output.
    pub fn arguments(&self, shader: &Shader, flags: &[&str]) -> Vec<String> {
        let mut arguments: Vec<_> = flags.iter().map(|&flag| flag.to_owned()).collect();
        if included_names(&shader.text).next().is_some() {
            arguments.push("-P#extension GL_GOOGLE_include_directive : enable".to_owned());
            arguments.extend(self.include_folders.iter().map(|folder| format!("-I{}", folder.display())));
        }
        // Many engines put the version in front of a file as they load it.
        if !shader.text.contains("#version") {
            arguments.extend(["--glsl-version", "460"].map(str::to_owned));
        }
        arguments.extend(["-S", shader.stage.suffix(), &shader.path.to_string_lossy()].map(str::to_owned));
        arguments
    }
}

impl Shader {
    fn new(path: PathBuf, text: String) -> Option<Self> {
        let named = Stage::from_file_name(&path.to_string_lossy());
        let is_header = path.extension().is_some_and(|it| it == "h" || it == "inc");
        if is_header || named.is_none() && !text.contains("void main") {
            return None;
        }
        let hinted = STAGE_HINTS.iter().find(|(word, _)| text.contains(word)).map(|&(_, stage)| stage);
        let is_old = ["100", "110", "120", "130", "300"].iter().any(|it| text.contains(&format!("#version {it}")));
        let may_be_spirv = !is_old && !text.contains("gl_FragColor");
        Some(Self { stage: named.or(hinted).unwrap_or(Stage::Fragment), may_be_spirv, path, text })
    }
}

fn read_files(folder: &Path, files: &mut Vec<(PathBuf, String)>) -> Result<()> {
    for entry in std::fs::read_dir(folder)? {
        let entry = entry?;
        let (path, kind) = (entry.path(), entry.file_type()?);
        if kind.is_dir() && entry.file_name() != ".git" {
            read_files(&path, files)?;
        } else if kind.is_file() {
            let text = String::from_utf8_lossy(&std::fs::read(&path)?).into_owned();
            files.push((path, text));
        }
    }
    Ok(())
}

fn included_names(text: &str) -> impl Iterator<Item = &Path> {
    let directives = text.lines().filter_map(|line| line.trim_start().strip_prefix("#include"));
    directives.filter_map(|rest| rest.split(['"', '<', '>']).nth(1)).map(|name| Path::new(name.trim_start_matches('/')))
}
