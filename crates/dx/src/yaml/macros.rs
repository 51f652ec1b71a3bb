//! The macros of `yaml2obj -D`.

/// Replaces each `[[NAME]]` that is defined, and each `[[NAME=default]]`. Other brackets stay as they are.
pub fn expand_macros(text: &str, definitions: &[(String, String)]) -> String {
    if memchr::memmem::find(text.as_bytes(), b"[[").is_none() {
        return text.to_owned();
    }
    let mut pieces = text.split("[[");
    let mut expanded = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        // Of `[[[`, the last two brackets open the macro.
        let (outer, piece) = piece.split_at(usize::from(piece.starts_with('[')));
        let found =
            piece.split_once("]]").filter(|(inside, _)| !inside.contains(['[', ']'])).and_then(|(inside, rest)| {
                let (name, default) =
                    inside.split_once('=').map_or((inside, None), |(name, default)| (name, Some(default)));
                let defined = definitions.iter().find(|(known, _)| known == name).map(|(_, value)| value.as_str());
                Some((defined.or(default)?, rest))
            });
        let (value, rest) = found.unwrap_or(("[[", piece));
        expanded.extend([outer, value, rest]);
    }
    expanded
}
