//! The server, over bytes and over a folder on disk.

use std::fs;

use serde_json::{Value, json};
use shadewright_lsp::server::Server;

fn framed(body: &str) -> String {
    format!("Content-Length: {}\r\n\r\n{body}", body.len())
}

/// The messages that the server writes for this input, and whether it was shut down.
fn session(input: &[u8]) -> (Vec<Value>, bool) {
    let mut output = Vec::new();
    let is_shut_down = Server::default().serve(input, &mut output).unwrap();
    let text = String::from_utf8(output).unwrap();
    let bodies = text.split("Content-Length: ").skip(1).map(|message| message.split_once("\r\n\r\n").unwrap());
    let checked = bodies.inspect(|(length, body)| assert_eq!(length.parse(), Ok(body.len())));
    (checked.map(|(_, body)| serde_json::from_str(body).unwrap()).collect(), is_shut_down)
}

#[test]
fn no_message_ends_the_session_but_exit() {
    let mut input = [
        framed("{not json"),
        framed("[]"),
        framed(r#"{"id": 1, "method": "no/such"}"#),
        framed(
            r#"{"id": 2, "method": "textDocument/hover", "params": {"textDocument": {"uri": "a"}, "position": -1}}"#,
        ),
        framed(r#"{"method": "textDocument/didChange", "params": {"textDocument": {"uri": "unopened"}}}"#),
        framed(&"[".repeat(100_000)),
        "Content-Length: 99999999999999\r\n\r\nnoise\r\n\r\n".to_owned(),
    ]
    .concat()
    .into_bytes();
    input.extend(b"\xff\xfe\n");
    let last = [r#"{"id": 3, "method": "shutdown"}"#, r#"{"method": "exit"}"#, r#"{"id": 4, "method": "shutdown"}"#];
    input.extend(last.map(framed).concat().bytes());
    let (replies, is_shut_down) = session(&input);
    let codes: Vec<_> = replies.iter().filter_map(|reply| reply["error"]["code"].as_i64()).collect();
    assert_eq!(codes, [-32700, -32601, -32602, -32700]);
    assert_eq!((replies.last().unwrap(), is_shut_down), (&json!({"jsonrpc": "2.0", "id": 3, "result": null}), true));
    assert!(!session(b"Content-Length: 10\r\n\r\n{").1);
}

/// A server whose editor has a folder with these files open.
struct Client {
    server: Server,
    folder: tempfile::TempDir,
}

impl Client {
    fn new(files: &[(&str, &str)], settings: Value) -> Self {
        let folder = tempfile::Builder::new().prefix("two wörds").tempdir().unwrap();
        for (name, text) in files {
            fs::create_dir_all(folder.path().join(name).parent().unwrap()).unwrap();
            fs::write(folder.path().join(name), text).unwrap();
        }
        let mut client = Self { server: Server::default(), folder };
        client.ask("initialize", json!({"rootUri": client.uri(""), "initializationOptions": settings}));
        client
    }

    fn uri(&self, name: &str) -> String {
        format!("file://{}/{name}", self.folder.path().display()).replace(' ', "%20").replace('ö', "%C3%B6")
    }

    fn ask(&mut self, method: &str, params: Value) -> Value {
        self.server.handle(&json!({"id": 1, "method": method, "params": params}))[0]["result"].clone()
    }

    /// The codes of the first diagnostics that are published in return.
    fn tell(&mut self, method: &str, params: Value) -> Vec<Value> {
        let sent = self.server.handle(&json!({"method": method, "params": params}));
        sent[0]["params"]["diagnostics"].as_array().unwrap().iter().map(|it| it["code"].clone()).collect()
    }

    fn open(&mut self, name: &str) -> Vec<Value> {
        let text = fs::read_to_string(self.folder.path().join(name)).unwrap();
        self.tell("textDocument/didOpen", json!({"textDocument": {"uri": self.uri(name), "text": text, "version": 1}}))
    }
}

const SHADER: &str = "#version 450\n#include <twice.glsl>\nvoid main() { int unused = twice(COUNT); }\n";
const INCLUDE: (&str, &str) = ("lib/twice.glsl", "int twice(int x) { return x * COUNT; }\n");

#[test]
fn the_manifest_gives_a_shader_and_its_includes_their_settings() {
    let manifest = "[[shader]]\nsource = 'src/a.glsl'\nstage = 'comp'\ninclude = ['lib']\nallow = ['unused-variable']\n\
        matrix = { COUNT = [2, 4] }";
    let mut client = Client::new(&[("shaders.toml", manifest), ("src/a.glsl", SHADER), INCLUDE], Value::Null);
    assert_eq!(client.open("lib/twice.glsl"), [""; 0]);
    assert_eq!(client.open("src/a.glsl"), [""; 0]);
    let place = json!({"textDocument": {"uri": client.uri("src/a.glsl")}, "position": {"line": 2, "character": 28}});
    assert_eq!(client.ask("textDocument/definition", place)[0]["uri"], client.uri("lib/twice.glsl"));
    fs::write(client.folder.path().join("shaders.toml"), "[[shader").unwrap();
    assert_eq!(client.tell("workspace/didChangeWatchedFiles", Value::Null)[0], "manifest");
}

#[test]
fn the_editors_settings_hold_for_other_shaders_and_can_change() {
    let mut client = Client::new(&[("a.comp", SHADER), INCLUDE], json!({"include": ["lib"]}));
    assert_eq!(client.open("a.comp"), ["undeclared", "undeclared"]);
    let settings = json!({"settings": {"shadewright": {"include": ["lib"], "defines": {"COUNT": 2}}}});
    assert_eq!(client.tell("workspace/didChangeConfiguration", settings), ["unused-variable"]);
    let range = json!({"start": {"line": 2, "character": 18}, "end": {"line": 2, "character": 18}});
    let change =
        json!({"textDocument": {"uri": client.uri("a.comp")}, "contentChanges": [{"range": range, "text": "_"}]});
    assert_eq!(client.tell("textDocument/didChange", change), [""; 0]);
}

#[test]
fn renaming_edits_shaders_that_are_not_open() {
    let mut client = Client::new(
        &[("a.comp", SHADER), ("b/b.comp", SHADER), INCLUDE],
        json!({"include": ["lib"], "defines": {"COUNT": 2}}),
    );
    client.open("a.comp");
    let params = json!({"textDocument": {"uri": client.uri("a.comp")}, "position": {"line": 2, "character": 28}, "newName": "n"});
    let edit = client.ask("textDocument/rename", params);
    let files: Vec<_> = edit["changes"].as_object().unwrap().keys().cloned().collect();
    assert_eq!(files, ["a.comp", "b/b.comp", "lib/twice.glsl"].map(|name| client.uri(name)));
}

#[test]
fn formatting_follows_editorconfig_and_inactive_lines_are_tokens() {
    let files = [(".editorconfig", "[*.wesl]\nindent_size = 2"), ("a.wesl", "fn f(){\n@if(A) let a=\n1;\n}")];
    let mut client = Client::new(&files, Value::Null);
    client.open("a.wesl");
    let document = json!({"textDocument": {"uri": client.uri("a.wesl")}});
    assert_eq!(
        client.ask("textDocument/formatting", document.clone())[0]["newText"],
        "fn f() {\n  @if(A) let a =\n    1;\n}\n"
    );
    assert_eq!(
        client.ask("textDocument/semanticTokens/full", document)["data"],
        json!([1, 0, 13, 0, 0, 1, 0, 2, 0, 0])
    );
}

#[test]
fn the_manual_has_the_lines_that_neovim_is_tested_with() {
    let read = |name: &str| fs::read_to_string(format!("{}/../../{name}", env!("CARGO_MANIFEST_DIR"))).unwrap();
    assert!(read("docs/editors.md").contains(&read("editors/neovim/shadewright.lua")));
}
