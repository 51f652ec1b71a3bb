//! The language server answers every request, on any text and at any position.
#![no_main]

use serde_json::{Value, json};
use shadewright_lsp::server::Server;

const REQUESTS: [&str; 12] = [
    "codeAction",
    "completion",
    "definition",
    "documentHighlight",
    "documentSymbol",
    "formatting",
    "hover",
    "prepareRename",
    "references",
    "rename",
    "semanticTokens/full",
    "signatureHelp",
];

/// A place in the text, or just past the end of a line or of the text.
fn position(random: &mut fastrand::Rng, lines: &[&str]) -> Value {
    let line = random.usize(..=lines.len());
    json!({"line": line, "character": random.usize(..lines.get(line).map_or(0, |it| it.len()) + 2)})
}

shadewright_fuzz_targets::text_target!(|text: &str| {
    // The server would look for these on the disk.
    if text.contains("include") || text.contains("..") {
        return;
    }
    let suffix = ["wesl", "wgsl", "glsl"][["import ", "fn "].iter().position(|it| text.contains(it)).unwrap_or(2)];
    let document = json!({"uri": format!("file:///no-such-folder/input.{suffix}"), "version": 1, "text": text});
    let (mut server, lines) = (Server::default(), text.lines().collect::<Vec<_>>());
    let random = &mut fastrand::Rng::with_seed(text.len() as u64);
    server.handle(&json!({"id": 0, "method": "initialize", "params": {"capabilities": {}}}));
    server.handle(&json!({"method": "textDocument/didOpen", "params": {"textDocument": document}}));
    for id in 1..=6 {
        let range = json!({"start": position(random, &lines), "end": position(random, &lines)});
        let params = json!({
            "textDocument": {"uri": document["uri"], "version": id},
            "position": range["start"],
            "range": range,
            "newName": "renamed",
            "context": {"includeDeclaration": true, "diagnostics": []},
            "contentChanges": [{"range": range, "text": "é."}],
        });
        if id == 4 {
            server.handle(&json!({"method": "textDocument/didChange", "params": params}));
        }
        let method = format!("textDocument/{}", REQUESTS[random.usize(..REQUESTS.len())]);
        let replies = server.handle(&json!({"id": id, "method": method, "params": params}));
        assert!(replies.iter().any(|reply| reply["id"] == id), "{method} has no answer");
    }
});
