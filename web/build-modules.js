// Builds the package's two WebAssembly modules, with the JavaScript that calls each, into package/wasm.
// It needs Rust with the target wasm32-unknown-unknown.

import { execFileSync } from "node:child_process";
import { copyFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const TARGET = "wasm32-unknown-unknown";
const MODULES = [
  { name: "glsl", profile: "web-small", features: ["--no-default-features"] },
  { name: "all", profile: "web", features: [] },
];

const web = fileURLToPath(new URL(".", import.meta.url));

/** @type {(program: string, args: string[]) => string} */
const run = (program, args) =>
  execFileSync(program, args, { cwd: web, encoding: "utf8", stdio: ["ignore", "pipe", "inherit"] });

/** @type {string} */
const built = JSON.parse(run("cargo", ["metadata", "--no-deps", "--format-version", "1"])).target_directory;

for (const { name, profile, features } of MODULES) {
  const build = ["build", "--locked", "--package", "shadewright-wasm", "--profile", profile, "--target", TARGET];
  run("cargo", [...build, ...features]);
  const generator = ["run", "--locked", "--package", "shadewright-bindgen", "--features", "generator"];
  run("cargo", [...generator, join(built, TARGET, profile, "shadewright_wasm.wasm"), "package/wasm", name]);
}

for (const licence of ["LICENSE-MIT", "LICENSE-APACHE"]) {
  copyFileSync(join(web, "..", licence), join(web, "package", licence));
}
