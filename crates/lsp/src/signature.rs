//! The overloads of the call that is being typed.

use shadewright::source::analysis::{Kind, Signature};
use shadewright_format::tokens::{self, Token};

use crate::cursor::Cursor;
use crate::{Position, Project, Workspace};

/// The ways to finish a call.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SignatureHelp {
    /// Its overloads, the likeliest first.
    pub signatures: Vec<Signature>,
    /// The position of the argument that is being typed.
    pub argument: usize,
}

impl<P: Project> Workspace<P> {
    /// The innermost call around a place whose function, macro or structure is known.
    pub fn signature_help(&self, path: &str, position: Position) -> Option<SignatureHelp> {
        let cursor = self.cursor(path, position)?;
        let tokens: Vec<_> = cursor.tokens_before().into_iter().filter(Token::is_code).collect();
        let (mut depth, mut argument) = (0usize, 0);
        for (index, token) in tokens.iter().enumerate().rev() {
            match (token.kind, token.text) {
                (_, ";" | "{" | "}") => break,
                (_, ")" | "]") | (tokens::Kind::CloseTemplate, _) => depth += 1,
                (_, "(" | "[") | (tokens::Kind::OpenTemplate, _) if depth > 0 => depth -= 1,
                (_, ",") if depth == 0 => argument += 1,
                (_, "(" | "[") => {
                    let name = callee(&tokens[..index]).filter(|_| token.text == "(");
                    let mut signatures = name.map_or(Vec::new(), |name| signatures(cursor, name));
                    let first_type = tokens.get(index + 1).and_then(|first| declaration_text(cursor, first.text));
                    signatures.sort_by_key(|it| (it.parameters.len() <= argument, !starts_with_type(it, first_type)));
                    if !signatures.is_empty() {
                        return Some(SignatureHelp { signatures, argument });
                    }
                    argument = 0;
                }
                _ => {}
            }
        }
        None
    }
}

/// The name that these tokens end with, before any template list.
fn callee<'a>(tokens: &[Token<'a>]) -> Option<&'a str> {
    let mut depth = 0;
    let name = tokens.iter().rfind(|token| {
        depth +=
            i32::from(token.kind == tokens::Kind::CloseTemplate) - i32::from(token.kind == tokens::Kind::OpenTemplate);
        depth == 0 && token.kind != tokens::Kind::OpenTemplate
    });
    name.map(|name| name.text)
}

fn signatures(cursor: Cursor, name: &str) -> Vec<Signature> {
    let declarations = &cursor.analysis.declarations;
    let mut ids: Vec<_> = cursor.visible(Some(name)).into_iter().map(|(_, id)| id).rev().collect();
    if ids.is_empty() {
        // WESL may name it by a path.
        ids.extend(declarations.iter().filter(|(_, it)| it.name == name && it.span.is_some()).map(|(id, _)| id));
    }
    let declared = ids.into_iter().filter_map(|id| match declarations[id].kind {
        Kind::Function => Some(declarations[id].signature.clone()),
        Kind::Macro => Some(declarations[id].signature.clone()).filter(|it| !it.parameters.is_empty()),
        Kind::Type => {
            let members = declarations.values().iter().filter(|it| it.parent == Some(id));
            let signature = Signature::function(name, members.map(|it| it.signature.text.clone()), "");
            Some(signature).filter(|it| !it.parameters.is_empty())
        }
        _ => None,
    });
    declared.chain(cursor.analysis.vocabulary.signatures(name)).collect()
}

fn declaration_text<'a>(cursor: Cursor<'a>, name: &str) -> Option<&'a str> {
    cursor.visible(Some(name)).first().map(|&(_, id)| cursor.analysis.declarations[id].signature.text.as_str())
}

/// Whether a declaration has the type of a signature's first parameter. That tells the many texture functions apart.
fn starts_with_type(signature: &Signature, declaration: Option<&str>) -> bool {
    let Some((parameter, declaration)) = signature.parameter(0).zip(declaration) else { return false };
    let ty = parameter.split(' ').next().unwrap_or(parameter);
    declaration.contains(&format!("{} ", ty.strip_prefix('g').unwrap_or(ty)))
}
