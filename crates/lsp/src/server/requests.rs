//! What the client asks: each request is one question to the workspace, with the answer in the protocol's terms.

use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::notifications::folders;
use super::{METHOD_NOT_FOUND, REQUEST_FAILED, Refusal, Server, document, uri};
use crate::{Edit, Kind, Location, Position, Range, Signature, Symbol};

/// The protocol's `CompletionItemKind` and `SymbolKind`.
fn numbers(kind: Kind) -> (u8, u8) {
    match kind {
        Kind::Variable => (6, 13),
        Kind::Constant | Kind::Macro => (21, 14),
        Kind::Function => (3, 12),
        Kind::Type => (22, 23),
        Kind::Member => (5, 8),
        Kind::Keyword => (14, 20),
    }
}

fn capabilities() -> Value {
    json!({
        "textDocumentSync": {"openClose": true, "change": 2, "save": true},
        "hoverProvider": true,
        "completionProvider": {"triggerCharacters": [".", "@"]},
        "signatureHelpProvider": {"triggerCharacters": ["(", ","]},
        "definitionProvider": true,
        "referencesProvider": true,
        "documentHighlightProvider": true,
        "renameProvider": {"prepareProvider": true},
        "documentSymbolProvider": true,
        "workspaceSymbolProvider": true,
        "codeActionProvider": {"codeActionKinds": ["quickfix"]},
        "documentFormattingProvider": true,
        "semanticTokensProvider": {"legend": {"tokenTypes": ["comment"], "tokenModifiers": []}, "full": true},
        "workspace": {"workspaceFolders": {"supported": true, "changeNotifications": true}},
    })
}

fn failed(reason: String) -> Refusal {
    Refusal(REQUEST_FAILED, reason)
}

impl Server {
    pub(super) fn request(&mut self, method: &str, params: &Value) -> Result<Value, Refusal> {
        let (workspace, path) = (&self.workspace, || document(params));
        let position = || Position::deserialize(&params["position"]);
        let locations = |found: Vec<Location>| found.iter().map(|it| self.location(it)).collect();
        Ok(match method {
            "initialize" => self.initialize(params),
            "shutdown" => {
                self.is_shut_down = true;
                Value::Null
            }
            "textDocument/hover" => json!(workspace.hover(&path()?, position()?).map(|hover| {
                json!({"range": hover.range, "contents": {"kind": "markdown", "value": hover.markdown}})
            })),
            "textDocument/completion" => self.completion(&path()?, position()?),
            "textDocument/signatureHelp" => json!(workspace.signature_help(&path()?, position()?).map(|help| {
                let signatures: Vec<_> = help.signatures.iter().map(signature).collect();
                json!({"signatures": signatures, "activeSignature": 0, "activeParameter": help.argument})
            })),
            "textDocument/definition" => locations(workspace.definitions(&path()?, position()?)),
            "textDocument/references" => {
                locations(workspace.references(&path()?, position()?, params["context"]["includeDeclaration"] != false))
            }
            "textDocument/documentHighlight" => {
                workspace.highlights(&path()?, position()?).iter().map(|range| json!({"range": range})).collect()
            }
            "textDocument/prepareRename" => json!(workspace.renameable(&path()?, position()?).map_err(failed)?),
            "textDocument/rename" => {
                let name = String::deserialize(&params["newName"])?;
                self.changes(&workspace.rename(&path()?, position()?, &name).map_err(failed)?)
            }
            "textDocument/documentSymbol" => workspace.symbols(&path()?).iter().map(symbol).collect(),
            "workspace/symbol" => self.matching_symbols(&String::deserialize(&params["query"])?.to_lowercase()),
            "textDocument/codeAction" => self.actions(&path()?, Range::deserialize(&params["range"])?),
            "textDocument/formatting" => {
                let (range, text) = workspace.formatted(&path()?).map_err(failed)?;
                let is_changed = workspace.text(&path()?) != Some(&text);
                is_changed.then(|| json!({"range": range, "newText": text})).into_iter().collect()
            }
            "textDocument/semanticTokens/full" => json!({"data": self.inactive_lines(&path()?)}),
            _ => return Err(Refusal(METHOD_NOT_FOUND, format!("there is no method `{method}`"))),
        })
    }

    fn initialize(&mut self, params: &Value) -> Value {
        let mut folders = folders(&params["workspaceFolders"]);
        folders.extend(params["rootUri"].as_str().map(uri::to_path));
        self.workspace.project_mut().folders = folders;
        self.refreshes_tokens = params["capabilities"]["workspace"]["semanticTokens"]["refreshSupport"] == true;
        self.configure(&params["initializationOptions"]);
        json!({"capabilities": capabilities(), "serverInfo": {"name": "shadewright", "version": env!("CARGO_PKG_VERSION")}})
    }

    fn completion(&self, path: &str, position: Position) -> Value {
        let completions = self.workspace.completions(path, position);
        // The swizzles that are offered depend on the letters so far.
        let is_incomplete = completions.first().is_some_and(|first| first.kind == Kind::Member && first.label == "x");
        let items = completions.iter().enumerate().map(|(rank, it)| {
            json!({"label": it.label, "kind": numbers(it.kind).0, "detail": it.detail, "sortText": format!("{rank:05}")})
        });
        json!({"isIncomplete": is_incomplete, "items": items.collect::<Vec<_>>()})
    }

    /// A `WorkspaceEdit`.
    fn changes(&self, edits: &[Edit]) -> Value {
        let in_file = |edits: &[Edit]| {
            let list = edits.iter().map(|edit| json!({"range": edit.location.range, "newText": edit.text}));
            (self.uri(&edits[0].location.path), list.collect())
        };
        json!({"changes": edits.chunk_by(|a, b| a.location.path == b.location.path).map(in_file).collect::<Map<_, _>>()})
    }

    fn actions(&self, path: &str, range: Range) -> Value {
        let problems = self.workspace.problems(path);
        let near =
            problems.iter().filter(|it| it.range.start.line <= range.end.line && range.start.line <= it.range.end.line);
        let actions =
            near.flat_map(|problem| problem.fixes.iter().map(move |fix| (problem, fix))).map(|(problem, fix)| {
                let edit = self.changes(std::slice::from_ref(&fix.edit));
                json!({"title": fix.title, "kind": "quickfix", "diagnostics": [self.diagnostic(problem)], "edit": edit})
            });
        actions.collect()
    }

    /// The symbols of the open documents whose names have `query` in them.
    fn matching_symbols(&self, query: &str) -> Value {
        let all = self.open.keys().flat_map(|path| self.workspace.symbols(path).into_iter().map(move |it| (path, it)));
        let matching = all.filter(|(_, symbol)| symbol.name.to_lowercase().contains(query)).map(|(path, symbol)| {
            let location = self.location(&Location { path: path.clone(), range: symbol.name_range });
            json!({"name": symbol.name, "kind": numbers(symbol.kind).1, "location": location})
        });
        matching.collect()
    }

    /// Each inactive line as a comment token, which every theme fades. A token counts from the start of the one before.
    fn inactive_lines(&self, path: &str) -> Vec<u32> {
        let text = self.workspace.text(path).unwrap_or("");
        let lines = text.split("\r\n").flat_map(|part| part.split(['\n', '\r']));
        let widths: Vec<_> = lines.map(|line| line.encode_utf16().count() as u32).collect();
        let (mut data, mut last) = (Vec::new(), Position::default());
        for Range { start, end } in self.workspace.inactive(path) {
            for line in start.line..=end.line {
                let from = if line == start.line { start.character } else { 0 };
                let to = if line == end.line { end.character } else { widths[line as usize] };
                if from < to {
                    data.extend([
                        line - last.line,
                        from - if line == last.line { last.character } else { 0 },
                        to - from,
                        0,
                        0,
                    ]);
                    last = Position { line, character: from };
                }
            }
        }
        data
    }
}

fn signature(signature: &Signature) -> Value {
    let units = |offset: usize| signature.text[..offset].encode_utf16().count();
    let parameters = signature.parameters.iter().map(|range| json!({"label": [units(range.start), units(range.end)]}));
    json!({"label": signature.text, "parameters": parameters.collect::<Vec<_>>()})
}

fn symbol(it: &Symbol) -> Value {
    json!({
        "name": it.name,
        "kind": numbers(it.kind).1,
        "detail": it.detail,
        "range": it.range,
        "selectionRange": it.name_range,
        "children": it.children.iter().map(symbol).collect::<Vec<_>>(),
    })
}
