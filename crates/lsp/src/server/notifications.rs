//! What the client tells the server: documents, settings and changed files. Diagnostics are sent in return.

use serde::Deserialize;
use serde_json::{Value, json};
use shadewright::Language;

use super::{INVALID_PARAMS, Refusal, Server, document, notification, settings, uri};
use crate::{Location, Problem, Range};

/// The tag that has an editor fade text out.
const UNNECESSARY: u8 = 1;

impl Server {
    pub(super) fn notification(&mut self, method: &str, params: &Value) -> Result<(), Refusal> {
        let changed = match method {
            "textDocument/didOpen" => self.open(params)?,
            "textDocument/didChange" => self.change(params)?,
            "textDocument/didClose" => {
                let path = document(params)?;
                let cleared =
                    |(uri, _)| notification("textDocument/publishDiagnostics", json!({"uri": uri, "diagnostics": []}));
                self.outbox.extend(self.open.remove(&path).map(cleared));
                self.workspace.close(&path)
            }
            "workspace/didChangeConfiguration" if !params["settings"].is_null() => {
                self.configure(&params["settings"]);
                self.refresh()
            }
            "workspace/didChangeWorkspaceFolders" => {
                let [added, removed] = ["added", "removed"].map(|key| folders(&params["event"][key]));
                let known = &mut self.workspace.project_mut().folders;
                known.retain(|folder| !removed.contains(folder));
                known.extend(added);
                self.refresh()
            }
            "textDocument/didSave" | "workspace/didChangeWatchedFiles" => self.refresh(),
            _ => Vec::new(),
        };
        changed.iter().for_each(|path| self.publish(path));
        if changed.len() > usize::from(method == "textDocument/didChange" || method == "textDocument/didOpen")
            && self.refreshes_tokens
        {
            self.outbox.push(json!({"jsonrpc": "2.0", "id": "refresh", "method": "workspace/semanticTokens/refresh"}));
        }
        Ok(())
    }

    pub(super) fn configure(&mut self, json: &Value) {
        let disk = self.workspace.project_mut();
        match settings::read(json, disk.folders.first().map_or("", String::as_str)) {
            Ok(settings) => disk.defaults = settings,
            Err(fault) => {
                let message = format!("Shadewright's settings cannot be used: {fault}");
                self.outbox.push(notification("window/showMessage", json!({"type": 1, "message": message})));
            }
        }
    }

    /// Forgets what is known of the files on disk, and returns all open documents.
    fn refresh(&mut self) -> Vec<String> {
        self.workspace.project_mut().manifests.get_mut().clear();
        self.open.keys().cloned().collect()
    }

    fn open(&mut self, params: &Value) -> Result<Vec<String>, Refusal> {
        let (path, item) = (document(params)?, &params["textDocument"]);
        let changed = self.workspace.set_text(&path, &String::deserialize(&item["text"])?);
        if matches!(item["languageId"].as_str(), Some("wgsl" | "wesl")) {
            self.workspace.set_language(&path, Language::Wgsl);
        }
        self.open.insert(path, (String::deserialize(&item["uri"])?, item["version"].clone()));
        Ok(changed)
    }

    fn change(&mut self, params: &Value) -> Result<Vec<String>, Refusal> {
        #[derive(Deserialize)]
        struct Change {
            range: Option<Range>,
            text: String,
        }
        let (path, mut changed) = (document(params)?, Vec::new());
        let (_, version) =
            self.open.get_mut(&path).ok_or_else(|| Refusal(INVALID_PARAMS, format!("'{path}' is not open")))?;
        version.clone_from(&params["textDocument"]["version"]);
        for Change { range, text } in Vec::deserialize(&params["contentChanges"])? {
            changed = match range {
                Some(range) => self.workspace.edit(&path, range, &text),
                None => self.workspace.set_text(&path, &text),
            };
        }
        Ok(changed)
    }

    fn publish(&mut self, path: &str) {
        let Some((uri, version)) = self.open.get(path) else { return };
        let diagnostics: Vec<_> = self.workspace.problems(path).iter().map(|it| self.diagnostic(it)).collect();
        let mut params = json!({"uri": uri, "diagnostics": diagnostics});
        if version.is_i64() {
            params["version"] = version.clone();
        }
        self.outbox.push(notification("textDocument/publishDiagnostics", params));
    }

    pub(super) fn location(&self, location: &Location) -> Value {
        json!({"uri": self.uri(&location.path), "range": location.range})
    }

    pub(super) fn diagnostic(&self, problem: &Problem) -> Value {
        let related =
            problem.related.iter().map(|(at, message)| json!({"location": self.location(at), "message": message}));
        let is_needless = matches!(problem.code, "unused-variable" | "unused-function" | "unreachable-code");
        json!({
            "range": problem.range,
            "severity": 1 + ["error", "warning"].iter().position(|&it| it == problem.severity).unwrap_or(2),
            "code": problem.code,
            "source": "shadewright",
            "message": problem.message,
            "tags": Vec::from_iter(is_needless.then_some(UNNECESSARY)),
            "relatedInformation": related.collect::<Vec<_>>(),
        })
    }
}

/// The paths in a list of the protocol's `WorkspaceFolder`s.
pub(super) fn folders(list: &Value) -> Vec<String> {
    list.as_array().into_iter().flatten().filter_map(|folder| folder["uri"].as_str()).map(uri::to_path).collect()
}
