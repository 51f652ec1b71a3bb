//! `format`: files, streams and `.editorconfig`. The style itself is tested in its own crate.

use crate::sandbox::Sandbox;

const MESSY: &str = "void main(){\nint a=1;}";
const TIDY: &str = "void main() {\n    int a = 1;\n}\n";

#[test]
fn files_are_rewritten_unless_only_checked() {
    let sandbox = Sandbox::new(&[("a.frag", MESSY), ("b.frag", TIDY)]);
    let report = sandbox.fails("format --check --message-format short a.frag b.frag");
    assert_eq!((&*report, &*sandbox.text("a.frag")), ("a.frag:1:12: error: this file is not formatted\n", MESSY));
    sandbox.ok("format a.frag b.frag");
    assert_eq!(sandbox.text("a.frag"), TIDY);
    sandbox.ok("format --check a.frag b.frag");
}

#[test]
fn a_file_that_cannot_be_read_stays_and_the_others_are_formatted() {
    let sandbox = Sandbox::new(&[("open.frag", "void main(){"), ("a.frag", MESSY), ("data.json", "{\"a\":1}")]);
    sandbox.write("latin.frag", b"int a ;\n// caf\xe9");
    assert_eq!(
        sandbox.fails("format --message-format short open.frag latin.frag data.json a.frag"),
        "open.frag:1:12: error: this has no `}`\n\
         latin.frag:2:7: error: this file is not UTF-8, so writing it again could change its text\n\
         error: 'data.json' is not GLSL or WGSL\n"
    );
    assert_eq!(
        (&*sandbox.text("open.frag"), &*sandbox.read("latin.frag")),
        ("void main(){", &b"int a ;\n// caf\xe9"[..])
    );
    assert_eq!(sandbox.text("a.frag"), TIDY);
}

#[test]
fn editorconfig_and_a_byte_order_mark_are_followed() {
    let config = "root = true\n[*]\nindent_style = tab\n[deep/*.frag]\nend_of_line = crlf\n";
    let sandbox = Sandbox::new(&[(".editorconfig", config), ("deep/a.frag", &format!("\u{feff}{MESSY}"))]);
    sandbox.ok("format deep/a.frag");
    assert_eq!(sandbox.text("deep/a.frag"), "\u{feff}void main() {\r\n\tint a = 1;\r\n}\r\n");
    let run = sandbox.run_with(&["format", "--stdin-name", "a.wgsl", "-"], b"fn f(){\nlet a:vec2 < f32 > =b;}");
    assert_eq!(run.text(), "fn f() {\n\tlet a: vec2<f32> = b;\n}\n");
}
