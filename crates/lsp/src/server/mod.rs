//! The Language Server Protocol, in front of a [`Workspace`] on disk.
//!
//! One thread takes each message in turn, since an answer takes a millisecond or so. Nothing that a client sends ends
//! the session but `exit` and the end of its stream: a message that cannot be read is answered with an error.

mod disk;
mod notifications;
mod requests;
mod settings;
mod transport;
mod uri;

use std::collections::BTreeMap;
use std::io::{self, BufRead, Write};
use std::panic::{AssertUnwindSafe, catch_unwind};

use disk::Disk;
use serde_json::{Value, json};

use crate::Workspace;

/// The protocol's error codes.
const PARSE_ERROR: i32 = -32700;
const INVALID_REQUEST: i32 = -32600;
const METHOD_NOT_FOUND: i32 = -32601;
const INVALID_PARAMS: i32 = -32602;
const INTERNAL_ERROR: i32 = -32603;
const REQUEST_FAILED: i32 = -32803;

/// Why a request has no result: a code, and a sentence for the user.
struct Refusal(i32, String);

impl From<serde_json::Error> for Refusal {
    fn from(error: serde_json::Error) -> Self {
        Self(INVALID_PARAMS, error.to_string())
    }
}

/// One session with one editor.
pub struct Server {
    workspace: Workspace<Disk>,
    /// The client's own spelling of each open document's address, and the document's version.
    open: BTreeMap<String, (String, Value)>,
    /// The messages to send after the one that is being answered.
    outbox: Vec<Value>,
    /// Whether the client wants to be told when the inactive lines of other documents may have changed.
    refreshes_tokens: bool,
    is_shut_down: bool,
}

impl Default for Server {
    fn default() -> Self {
        let (open, outbox) = Default::default();
        Self { workspace: Workspace::new(Disk::default()), open, outbox, refreshes_tokens: false, is_shut_down: false }
    }
}

impl Server {
    /// Serves a client until it exits or its stream ends. Returns whether it asked for a shutdown first.
    pub fn serve(mut self, mut input: impl BufRead, mut output: impl Write) -> io::Result<bool> {
        while let Some(body) = transport::read(&mut input)? {
            let replies = match serde_json::from_str::<Value>(&String::from_utf8_lossy(&body)) {
                Ok(message) if message["method"] == "exit" => break,
                Ok(message) => self.handle(&message),
                Err(error) => vec![reply(&Value::Null, Err(Refusal(PARSE_ERROR, error.to_string())))],
            };
            replies.iter().try_for_each(|message| transport::write(&mut output, message))?;
        }
        Ok(self.is_shut_down)
    }

    /// Takes one message from the client, and returns those to send to it.
    pub fn handle(&mut self, message: &Value) -> Vec<Value> {
        let (id, params) = (message.get("id"), &message["params"]);
        let outcome = catch_unwind(AssertUnwindSafe(|| match (message["method"].as_str(), id) {
            (Some(_), Some(_)) if self.is_shut_down => {
                Err(Refusal(INVALID_REQUEST, "the server is shut down".to_owned()))
            }
            (Some(method), Some(_)) => self.request(method, params).map(Some),
            (Some(method), None) => self.notification(method, params).map(|()| None),
            // The answer to a request of ours.
            (None, _) if message.get("result").or(message.get("error")).is_some() => Ok(None),
            (None, _) => Err(Refusal(INVALID_REQUEST, "the message has no method".to_owned())),
        }));
        let outcome = outcome.unwrap_or_else(|_| Err(Refusal(INTERNAL_ERROR, "a fault in Shadewright".to_owned())));
        let first = match (outcome, id) {
            (Ok(None), _) => None,
            (Err(Refusal(_, reason)), None) => {
                Some(notification("window/logMessage", json!({"type": 1, "message": reason})))
            }
            (outcome, id) => Some(reply(id.unwrap_or(&Value::Null), outcome.map(Option::unwrap_or_default))),
        };
        first.into_iter().chain(self.outbox.drain(..)).collect()
    }

    /// The address of a file, as the client spells it if the file is open.
    fn uri(&self, path: &str) -> String {
        self.open.get(path).map_or_else(|| uri::from_path(path), |(uri, _)| uri.clone())
    }
}

fn reply(id: &Value, outcome: Result<Value, Refusal>) -> Value {
    match outcome {
        Ok(result) => json!({"jsonrpc": "2.0", "id": id, "result": result}),
        Err(Refusal(code, message)) => json!({"jsonrpc": "2.0", "id": id, "error": {"code": code, "message": message}}),
    }
}

fn notification(method: &str, params: Value) -> Value {
    json!({"jsonrpc": "2.0", "method": method, "params": params})
}

/// The path of the document that a message is about.
fn document(params: &Value) -> Result<String, Refusal> {
    let uri = params["textDocument"]["uri"].as_str();
    uri.map(uri::to_path).ok_or_else(|| Refusal(INVALID_PARAMS, "the message names no document".to_owned()))
}
