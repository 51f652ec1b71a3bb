//! Builds the program and the C library, and lays them out as a prefix in which builds find them under the old names.
//!
//! No file in the prefix holds its path, so it can be moved or packed.

use std::env::consts::EXE_SUFFIX;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};

/// How a system names libraries. Paths are within the prefix.
struct System {
    /// The ends of the names of the files that Cargo builds, and where each goes: the shared library, the static one,
    /// and on Windows the import library.
    files: &'static [(&'static str, &'static str)],
    /// The linker's flag that gives the shared library its name.
    naming: Option<&'static str>,
    /// What `-lNAME` finds for a shared library and for a static one, with `*` for the name.
    patterns: [&'static str; 2],
    /// What the static library needs.
    libraries: &'static [&'static str],
}

const SYSTEM: System = if cfg!(windows) {
    System {
        files: &[
            (".dll", "bin/shaderc_shared.dll"),
            ("shared.lib", "lib/shadewright_static.lib"),
            (".dll.lib", "lib/shadewright.lib"),
        ],
        naming: None,
        patterns: ["*.lib", "*.lib"],
        libraries: &["ntdll", "userenv", "ws2_32"],
    }
} else if cfg!(target_os = "macos") {
    System {
        files: &[(".dylib", "lib/libshadewright.0.dylib"), (".a", "lib/libshadewright.a")],
        naming: Some("-Wl,-install_name,@rpath/libshadewright.0.dylib"),
        patterns: ["lib*.dylib", "lib*.a"],
        libraries: &["m"],
    }
} else {
    System {
        files: &[(".so", "lib/libshadewright.so.0"), (".a", "lib/libshadewright.a")],
        naming: Some("-Wl,-soname,libshadewright.so.0"),
        patterns: ["lib*.so", "lib*.a"],
        libraries: &["m", "pthread", "dl"],
    }
};

/// The names that builds link against.
const SHARED_NAMES: &str = "shadewright shaderc shaderc_shared glslang SPIRV glslang-default-resource-limits MachineIndependent \
    GenericCodeGen OSDependent OGLCompiler HLSL SPVRemapper SPIRV-Tools-shared";
/// Drivers load SPIRV-Tools by these names, for a C++ interface that we lack. So they are never a shared library's.
const STATIC_NAMES: &str = "SPIRV-Tools SPIRV-Tools-opt SPIRV-Tools-link shaderc_combined shaderc_util";

/// One of the libraries that we stand in for.
struct Package {
    name: &'static str,
    version: &'static str,
    pkg_config_names: &'static str,
    cmake_libraries: &'static str,
    /// Each CMake target, with the program that it names.
    cmake_programs: &'static [(&'static str, &'static str)],
}

const PACKAGES: [Package; 4] = [
    Package {
        name: "glslang",
        version: "16.6.0",
        pkg_config_names: "glslang spirv",
        cmake_libraries: "glslang::glslang glslang::SPIRV glslang::glslang-default-resource-limits glslang::MachineIndependent \
            glslang::GenericCodeGen glslang::OSDependent glslang::OGLCompiler glslang::HLSL glslang::SPVRemapper",
        cmake_programs: &[
            ("glslang::glslang-standalone", "glslang"),
            ("glslang::glslangValidator", "glslangValidator"),
        ],
    },
    Package {
        name: "shaderc",
        version: "2026.3.1",
        pkg_config_names: "shaderc shaderc_static shaderc_combined",
        cmake_libraries: "shaderc::shaderc shaderc::shaderc_shared shaderc::shaderc_combined",
        cmake_programs: &[("shaderc::glslc", "glslc")],
    },
    Package {
        name: "SPIRV-Tools",
        version: "2026.4.1",
        pkg_config_names: "SPIRV-Tools SPIRV-Tools-shared",
        cmake_libraries: "SPIRV-Tools SPIRV-Tools-static SPIRV-Tools-shared",
        cmake_programs: &[],
    },
    Package {
        name: "SPIRV-Tools-opt",
        version: "2026.4.1",
        pkg_config_names: "",
        cmake_libraries: "SPIRV-Tools-opt",
        cmake_programs: &[],
    },
];

/// Runs Cargo, and gives the files of the last thing that it built.
fn build(profile: &str, arguments: &[&str]) -> Result<Vec<PathBuf>> {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.current_dir(crate::workspace_root()).args([
        "rustc",
        "--message-format=json-render-diagnostics",
        "--profile",
        profile,
    ]);
    let output = cargo.args(arguments).stderr(Stdio::inherit()).output()?;
    ensure!(output.status.success(), "the build failed");
    let messages = serde_json::Deserializer::from_slice(&output.stdout).into_iter::<serde_json::Value>();
    let last = messages.filter_map(|message| message.ok()?.get("filenames").cloned()).last();
    Ok(serde_json::from_value(last.context("Cargo built nothing")?)?)
}

/// Makes room for a file. One that is there is removed and not overwritten, since a program may have it loaded.
fn make_room(path: &Path) -> Result<&Path> {
    fs::create_dir_all(path.parent().unwrap_or(path))?;
    if path.symlink_metadata().is_ok() {
        fs::remove_file(path)?;
    }
    Ok(path)
}

fn copy_folder(from: &Path, to: &Path) -> Result<()> {
    for entry in fs::read_dir(from)? {
        let (from, to) = entry.map(|it| (it.path(), to.join(it.file_name())))?;
        if from.is_dir() { copy_folder(&from, &to)? } else { _ = fs::copy(&from, make_room(&to)?)? }
    }
    Ok(())
}

#[cfg(unix)]
fn alias(library: &Path, name: &Path) -> std::io::Result<()> {
    std::os::unix::fs::symlink(library.file_name().unwrap_or_default(), name)
}

/// On Windows every name is a copy of the small import library.
#[cfg(not(unix))]
fn alias(library: &Path, name: &Path) -> std::io::Result<()> {
    fs::copy(library.with_file_name("shadewright.lib"), name).map(drop)
}

fn install_library(prefix: &Path, profile: &str) -> Result<()> {
    let naming = SYSTEM.naming.map(|flag| format!("-Clink-arg={flag}"));
    let arguments = ["--package", "shadewright-capi", "--lib", "--"].into_iter().chain(naming.as_deref());
    let built = build(profile, &arguments.collect::<Vec<_>>())?;
    for (ending, place) in SYSTEM.files {
        let file = built.iter().find(|it| it.to_string_lossy().ends_with(ending)).context("a library was not built")?;
        fs::copy(file, make_room(&prefix.join(place))?)?;
    }
    for (kind, names) in [SHARED_NAMES, STATIC_NAMES].into_iter().enumerate() {
        for name in names.split_whitespace().map(|name| format!("lib/{}", SYSTEM.patterns[kind].replace('*', name))) {
            if SYSTEM.files.iter().all(|&(_, place)| place != name) {
                alias(&prefix.join(SYSTEM.files[kind].1), make_room(&prefix.join(name))?)?;
            }
        }
    }
    copy_folder(&crate::workspace_root().join("crates/capi/include"), &prefix.join("include"))
}

fn describe_packages(prefix: &Path) -> Result<()> {
    let write = |name: String, text: &str| Ok::<_, anyhow::Error>(fs::write(make_room(&prefix.join(name))?, text)?);
    let own = include_str!("../../capi/cmake/shadewright-config.cmake")
        .replace("@SHARED@", SYSTEM.files[0].1)
        .replace("@STATIC@", SYSTEM.files[1].1)
        .replace("@SYSTEM_LIBRARIES@", &SYSTEM.libraries.join(";"));
    write(MARK.into(), &own)?;
    for Package { name, version, pkg_config_names, cmake_libraries, cmake_programs } in PACKAGES {
        let mut config = "include(\"${CMAKE_CURRENT_LIST_DIR}/../shadewright/shadewright-config.cmake\")\n".to_owned();
        config += &format!("shadewright_name_library({cmake_libraries})\n");
        config.extend(
            cmake_programs.iter().map(|(target, program)| format!("shadewright_name_program({target} {program})\n")),
        );
        write(format!("lib/cmake/{name}/{name}Config.cmake"), &config)?;
        let check = format!(
            "set(PACKAGE_VERSION {version})\nif(NOT PACKAGE_FIND_VERSION VERSION_GREATER PACKAGE_VERSION)\n  \
             set(PACKAGE_VERSION_COMPATIBLE TRUE)\nendif()\n"
        );
        write(format!("lib/cmake/{name}/{name}ConfigVersion.cmake"), &check)?;
        // With the path of the library in a program, it runs with no more set-up.
        let search = if cfg!(unix) { " -Wl,-rpath,${libdir}" } else { "" };
        for file in pkg_config_names.split_whitespace() {
            let text = format!(
                "prefix=${{pcfiledir}}/../..\nlibdir=${{prefix}}/lib\nincludedir=${{prefix}}/include\n\n\
                 Name: {file}\nDescription: The interface of {name}, by Shadewright\nVersion: {version}\n\
                 Libs: -L${{libdir}}{search} -lshadewright\nLibs.private: -l{}\nCflags: -I${{includedir}} -I${{includedir}}/glslang\n",
                SYSTEM.libraries.join(" -l")
            );
            write(format!("lib/pkgconfig/{file}.pc"), &text)?;
        }
    }
    Ok(())
}

/// The file that marks a prefix as ours. Any other may hold the real libraries, which we would replace.
const MARK: &str = "lib/cmake/shadewright/shadewright-config.cmake";

pub fn run(prefix: &Path, profile: &str) -> Result<()> {
    let is_taken =
        ["include/glslang", "include/shaderc", "include/spirv-tools"].iter().any(|it| prefix.join(it).exists());
    ensure!(
        !is_taken || prefix.join(MARK).exists(),
        "'{}' has the libraries that this would replace: choose a new folder",
        prefix.display()
    );
    let built = build(profile, &["--package", "shadewright-cli", "--bin", "shadewright"])?;
    let program = prefix.join(format!("bin/shadewright{EXE_SUFFIX}"));
    fs::copy(built.first().context("the program was not built")?, make_room(&program)?)?;
    let linked = Command::new(&program).arg("link-names").arg(prefix.join("bin")).stdout(Stdio::null()).status()?;
    ensure!(linked.success(), "the old tools' names could not be linked");
    describe_packages(prefix)?;
    install_library(prefix, profile)?;
    println!(
        "Installed in {}. Point CMAKE_PREFIX_PATH or VULKAN_SDK at it, or PKG_CONFIG_PATH at its lib/pkgconfig.",
        prefix.display()
    );
    Ok(())
}
