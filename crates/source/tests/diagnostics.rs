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
    insta::assert_snapshot!(error.render(&sources, false), @r"
    error[odd]: too odd
     --> a.frag:2:5
      |
    2 | two three
      |     ^^^^^ this
      |
      = help: use four
    ");
}

#[test]
fn labels_on_one_line_share_one_copy_of_it() {
    let sources = sources(&[("a.frag", "int whole = 1.5;\nwhole++;\n")]);
    let error = Diagnostic::error("type", "cannot convert")
        .primary(Span::new(12, 15), "a float")
        .secondary(Span::new(17, 22), "used here")
        .secondary(Span::new(0, 3), "an integer");
    insta::assert_snapshot!(error.render(&sources, false), @r"
    error[type]: cannot convert
     --> a.frag:1:13
      |
    1 | int whole = 1.5;
      | ---         ^^^ a float
      | |
      | an integer
      |
     ::: a.frag:2:1
      |
    2 | whole++;
      | ----- used here
    ");
}

#[test]
fn labels_far_apart_on_a_huge_line_do_not_show_what_lies_between() {
    let sources = sources(&[("a", &"x ".repeat(100_000))]);
    let error =
        Diagnostic::error("e", "m").primary(Span::new(0, 1), "near").secondary(Span::new(199_998, 199_999), "far");
    let text = error.render(&sources, false);
    assert!(text.len() < 4000 && text.contains("near") && text.contains("far"), "{text}");
}

#[test]
fn no_part_of_a_message_passes_a_control_character_on() {
    let hostile = "\x1b]0;title\x07\u{9b}2J\x7f";
    let mut sources = sources(&[(hostile, &format!("a\n{hostile} b"))]);
    let error = Diagnostic::error("e", hostile).primary(Span::new(18, 19), hostile).note(hostile).help(hostile);
    let error = error.secondary(Span::new(0, 1), hostile);
    sources.renumber(0, 7, Some(hostile));
    for text in [error.short(&sources), error.render(&sources, false)] {
        assert!(!text.contains(|character: char| character.is_control() && character != '\n'), "{text:?}");
    }
    insta::assert_snapshot!(error.short(&sources), @"␛]0;title␇¿2J␡:7:16: error: ␛]0;title␇¿2J␡");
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
