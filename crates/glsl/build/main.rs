//! Turns `tables/` into the static arrays of `src/tables`.

mod functions;
mod gates;
mod output;
mod table;
#[path = "../src/word_hash.rs"]
mod word_hash;
mod words;

fn main() -> std::io::Result<()> {
    println!("cargo::rerun-if-changed=tables");
    let (mut reader, mut output) = (table::Reader::default(), output::Output::default());
    reader.read("definitions");
    gates::extensions(&mut output, &reader.read("extensions"));
    gates::features(&mut output, &reader.read("features"));
    words::keywords(&mut output, &reader.read("keywords"));
    words::layouts(&mut output, &reader.read("layouts"));
    words::resources(&mut output, &reader.read("resources"));
    words::variables(&mut output, &reader.read("variables"));
    for topic in ["math", "images", "invocations", "rays", "tensors"] {
        functions::functions(&mut output, &reader.read(&format!("functions/{topic}")));
    }
    let folder = std::env::var_os("OUT_DIR").expect("Cargo sets it");
    std::fs::write(std::path::Path::new(&folder).join("tables.rs"), output.finish())
}
