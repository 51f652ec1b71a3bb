//! From an edit to its diagnostics, and to the other answers, on llama.cpp's `mul_mm.comp`.
//!
//! `cargo bench -p shadewright-lsp [-- FOLDER]`, where the folder has llama.cpp's Vulkan shaders. Each time is for a
//! whole exchange: the JSON of an edit is read, the includes are read from disk, and the replies are written as text.

use std::hint::black_box;
use std::path::PathBuf;
use std::time::Instant;

use serde_json::{Value, json};
use shadewright_lsp::server::Server;

const ROUNDS: usize = 301;

/// Those of the permutation `matmul_id_quant_f32`.
const DEFINES: &str = "ACC_TYPE=float ACC_TYPEV2=vec2 ACC_TYPE_VEC4=vec4 B_TYPE=mat2x4 B_TYPEV4=vec4 \
    B_TYPE_SCALAR=float D_TYPE=float FLOAT16=1 FLOAT_TYPE=float16_t FLOAT_TYPEV2=f16vec2 \
    FLOAT_TYPEV4=f16vec4 FLOAT_TYPEV8=f16mat2x4 LOAD_VEC_B=8 MULMAT_QUANT=1 MUL_MAT_ID=1";

fn exchange(server: &mut Server, message: &str) -> Vec<Value> {
    let replies = server.handle(&serde_json::from_str(message).unwrap());
    replies.iter().for_each(|reply| drop(black_box(reply.to_string())));
    replies
}

fn main() {
    let workloads = || std::env::home_dir().unwrap().join(".cache/shadewright/workloads/llama.cpp");
    let folder = std::env::args().skip(1).find(|it| !it.starts_with('-')).map_or_else(workloads, PathBuf::from);
    let path = std::path::absolute(folder.join("mul_mm.comp")).unwrap();
    let (text, uri) = (std::fs::read_to_string(&path).unwrap(), format!("file://{}", path.display()));
    let defines = DEFINES.split_whitespace().filter_map(|pair| pair.split_once('='));
    let settings = json!({"target_env": "vulkan1.2", "defines": Value::from_iter(defines)});
    let mut server = Server::default();
    server.handle(&json!({"id": 1, "method": "initialize", "params": {"initializationOptions": settings}}));
    server.handle(&json!({"method": "textDocument/didOpen", "params": {"textDocument": {"uri": uri, "text": text}}}));

    let line = text.lines().position(|line| line.starts_with("void main")).unwrap() + 1;
    let document = json!({"uri": uri});
    for (name, typed, errors, request) in [
        ("a valid edit to its diagnostics", "uint typed = 1u; typed++;", 0, None),
        ("an edit with an error to its diagnostics", "uint typed = gl_WorkGroupId.x;", 1, None),
        ("an edit to its diagnostics, then completion", "uint typed = gl_WorkGroupID.;", 1, Some("completion")),
    ] {
        let mut lines: Vec<_> = text.lines().collect();
        lines.insert(line, typed);
        let changes = json!({"textDocument": document, "contentChanges": [{"text": lines.join("\n")}]});
        let edit = json!({"method": "textDocument/didChange", "params": changes}).to_string();
        let place = json!({"textDocument": document, "position": {"line": line, "character": typed.len() - 1}});
        let request =
            request.map(|it| json!({"id": 2, "method": format!("textDocument/{it}"), "params": place}).to_string());
        let round = |_| {
            let start = Instant::now();
            let published = exchange(&mut server, &edit);
            request.iter().for_each(|request| drop(exchange(&mut server, request)));
            let diagnostics = published[0]["params"]["diagnostics"].as_array().unwrap();
            assert_eq!(diagnostics.iter().filter(|it| it["severity"] == 1).count(), errors, "{diagnostics:?}");
            start.elapsed()
        };
        let mut times: Vec<_> = (0..ROUNDS).map(round).collect();
        times.sort();
        println!("{name}: median {:.2?}, best {:.2?} (goal 5 ms to diagnostics)", times[ROUNDS / 2], times[0]);
    }
}
