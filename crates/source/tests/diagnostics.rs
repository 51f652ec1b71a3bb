use shadewright_source::{Diagnostic, Interner, Sources, Span, closest, decode};

fn sources(files: &[(&str, &str)]) -> Sources {
    let mut sources = Sources::default();
    for &(name, text) in files {
        sources.add(name, text).unwrap();
    }
    sources
}

#[test]
fn lines_end_in_any_of_three_ways_and_columns_count_characters() {
    let sources = sources(&[("first", "x"), ("second", "a\r\nb\rc\nµµ d")]);
    let at = sources.locate(2 + 12);
    assert_eq!((at.name, at.line, at.column), ("second", 4, 4));
}

#[test]
fn renumbering_starts_on_the_next_line_and_keeps_the_last_name() {
    let mut sources = sources(&[("file", "a\nb\nc\nd")]);
    sources.renumber(0, 10, Some("other"));
    sources.renumber(4, 30, None);
    assert_eq!([0, 2, 4, 6].map(|at| sources.line_of(at)), [("file", 1), ("other", 10), ("other", 11), ("other", 30)]);
}

#[test]
fn a_message_shows_its_line() {
    let sources = sources(&[("a.frag", "one\ntwo three\n")]);
    let error = Diagnostic::error("odd", "too odd").primary(Span::new(8, 13), "this").help("use four");
    assert_eq!(error.short(&sources), "a.frag:2:5: error: too odd");
    let text = error.render(&sources, false);
    assert!(text.contains("--> a.frag:2:5") && text.contains("^^^^^ this") && text.contains("use four"), "{text}");
}

#[test]
fn any_span_can_be_rendered() {
    let sources = sources(&[("a", "é\r\n\r\né"), ("b", "")]);
    for (start, end) in (0..12).flat_map(|start| (0..12).map(move |end| (start, end))) {
        assert!(
            Diagnostic::error("e", "message").at(Span::new(start, end)).render(&sources, false).contains("message")
        );
    }
}

#[test]
fn byte_order_marks_are_understood() {
    assert_eq!(decode(b"\xef\xbb\xbfab"), "ab");
    assert_eq!(decode(b"\xff\xfea\0b\0"), "ab");
}

#[test]
fn equal_text_is_one_name() {
    let mut names = Interner::default();
    let (a, b) = (names.intern("alpha"), names.intern("beta"));
    assert_eq!((names.intern("alpha"), &names[b], names.get("gamma")), (a, "beta", None));
}

#[test]
fn only_near_names_are_suggested() {
    assert_eq!(closest("lenght", ["left", "length"]), Some("length"));
    assert_eq!(closest("x", ["y"]), None);
}
