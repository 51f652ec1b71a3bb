//! `check` and `explain`: advice, lints, and the kinds of input.

use std::collections::BTreeSet;
use std::path::Path;

use insta::assert_snapshot;

use crate::sandbox::Sandbox;

const HEAD: &str = "#version 450\nlayout(binding = 0) uniform sampler2D image;\nlayout(location = 0) in vec2 uv;\n\
    layout(location = 1) flat in uint n;\nlayout(location = 0) out vec4 colour;\n";

/// The line and the code of each lint.
fn lints(name: &str, text: &str) -> Vec<String> {
    let run = Sandbox::new(&[(name, text)]).run(&format!("check --message-format json {name}"));
    assert_eq!(run.status, 0, "{}", run.stderr);
    let lint = |line: &str| {
        let message: serde_json::Value = serde_json::from_str(line).unwrap();
        format!("{} {}", message["primary"]["line"], message["code"].as_str().unwrap())
    };
    run.stderr.lines().map(lint).collect()
}

/// Checks that just the lines that end in `// !CODE` have lints, and those ones.
#[track_caller]
fn assert_lints(name: &str, text: &str) {
    let marked =
        (1..).zip(text.lines()).filter_map(|(number, line)| Some(format!("{number} {}", line.split_once("// !")?.1)));
    assert_eq!(lints(name, text), marked.collect::<Vec<_>>());
}

#[test]
fn glsl_errors_say_what_to_do() {
    let body = "#include \"outer.glsl\"\nvoid main() {\nfloat scale = OUTER(2.0);\nfloat3 p = lerp(1.0, 2.0, 0.5);\n\
        colour = texture2D(image, uv);\ncolour = texelFetch(image, ivec2(0));\ncolour.rgb = mix(colour.rgb, uv, 0.5);\n}";
    let inner = "#define INNER(x) (x * gain)\n#define OUTER(x) INNER(x)\nfloat wrap(float x) { return x % 1.0; }";
    let sandbox = Sandbox::new(&[
        ("a.frag", &format!("{HEAD}{body}")),
        ("outer.glsl", "#include \"inner.glsl\""),
        ("inner.glsl", inner),
    ]);
    assert_snapshot!(sandbox.fails("check a.frag"));
    assert_snapshot!(sandbox.fails("glslc a.frag"));
}

#[test]
fn wgsl_errors_say_what_to_do() {
    let calls = "@group(0) @binding(0) var t: texture_2d<f32>;\nfn f(xy: vec2i) {\n_ = textureLoad(t, xy);\n\
        _ = lerp(0, 1, 0.5);\n_ = 1f * xy.x;\n_ = abs(1, 2);\n}";
    let syntax = "fn f(a: bool) {\n_ = a ? 1 : 2;\nfloat x = 1.0;\nif a return;\n}\nimport package::b;";
    let sandbox = Sandbox::new(&[("calls.wgsl", calls), ("syntax.wgsl", syntax)]);
    assert_snapshot!(sandbox.fails("check calls.wgsl syntax.wgsl"));
    assert_snapshot!(sandbox.fails("tint calls.wgsl -f none") + &sandbox.fails("tint syntax.wgsl -f none"));
}

#[test]
fn glsl_control_flow_is_linted() {
    let text = "
        float a(float x) { if (x > 0.0) return x; } // !missing-return
        float b(float x) { if (x > 0.0) return x; else discard; }
        float c(int x) { switch (x) { case 0: return 1.0; break; default: return 0.0; } }
        float d(int x) { switch (x) { case 0: return 1.0; } } // !missing-return
        float e(float x) { while (true) { if (x++ > 9.0) return x; } }
        float f(float x) { for (;;) { if (x++ > 9.0) break; return x; } } // !missing-return
        float g(float x) { return x;
            x++; } // !unreachable-code
        float h(float x) {
        #if 1
            return 0.0;
        #endif
            return x; }
        void main() {
            colour.x = a(1.0) + b(1.0) + c(1) + d(1) + e(1.0) + f(1.0) + g(1.0) + h(1.0);
            for (uint i = n; i >= 0; i--) {} // !constant-comparison
            if (n != n) discard; // !constant-comparison
            const uint LEAST = 0; if (n >= LEAST && uv.x != uv.x && n > 0) discard;
        }";
    assert_lints("a.frag", &format!("{HEAD}{text}"));
}

#[test]
fn glsl_variables_are_linted() {
    let text = "
        float idle; // !unused-variable
        void never() {} // !unused-function
        void elsewhere() {}
        void set(out float x) { x = 1.0; }
        void bump(out float x) { x += 1.0; } // !unset-variable
        void main() {
            float sum, last, some, lent, dummy, _spare, inactive; vec2 parts;
            for (int i = 0; i < 4; i++) { if (i > 0) colour.x += last; last = 1.0; }
            for (int i = 0; i < 4; i++) sum += 1.0; // !unset-variable
            if (n > 1) some = 1.0;
            set(lent); bump(dummy); parts.x = 1.0;
            colour.y = sum + some + lent + parts.x;
            float written; written = 1.0; // !unused-variable
            const int UNUSED = 1; // !unused-variable
        #ifdef OTHER
            elsewhere(inactive);
        #endif
        }";
    assert_lints("a.frag", &format!("{HEAD}{text}"));
}

#[test]
fn derivatives_are_linted_where_neighbours_may_part() {
    let text = "
        vec4 called() { return texture(image, uv); } // !divergent-derivative
        vec4 early(float x) { if (x > 0.5) return vec4(0);
            return texture(image, uv); } // !divergent-derivative
        void main() {
            if (n > 1) colour = texture(image, uv);
            float x = uv.x * 2.0;
            if (x > 0.5) colour = textureLod(image, uv, 0.0) + called();
            colour += x > 0.5 ? texture(image, uv) : vec4(0); // !divergent-derivative
            for (int i = 0; i < 4; i++) colour += texture(image, uv);
            for (int i = 0; i < 4; i++) {
                colour.x += dFdx(x); // !divergent-derivative
                if (colour.x > 1.0) break;
            }
            if (x > 0.9) discard;
            colour += early(x) + texture(image, uv);
        }";
    assert_lints("a.frag", &format!("{HEAD}{text}"));
}

#[test]
fn functions_that_a_define_picks_from_are_not_unused() {
    let text = "#version 450\nvoid add() {}\nvoid subtract() {}\nvoid main() { OP(); }";
    assert_eq!(Sandbox::new(&[("a.comp", text)]).run("check -DOP=add a.comp").stderr, "");
}

#[test]
fn wgsl_is_linted() {
    let text = "
        var<private> idle: i32; // !unused-variable
        fn never() {} // !unused-function
        fn fill(p: ptr<function, i32>) { *p = 1; }
        @compute @workgroup_size(1) fn main(@builtin(local_invocation_index) i: u32) {
            let unused = 1; // !unused-variable
            var written = 1; written = 2; // !unused-variable
            var dummy = 1; fill(&dummy); let _spare = 1;
            if i >= 0 { return; } // !constant-comparison
            if i == i { return; } // !constant-comparison
            return;
            fill(&dummy); // !unreachable-code
        }";
    assert_lints("a.wgsl", text);
    assert_lints("library.wgsl", "fn helper() {}");
    assert_lints("a.wesl", "fn f() -> i32 { let a = 1; @if(A) { return a; } @if(!A) return 2; let b = 3; return b; }");
}

#[test]
fn lints_can_be_allowed_or_denied_and_only_check_gives_them() {
    let text = "#version 450\nvoid f() {}\nvoid main() {\nint a; // shadewright: allow(unused-variable)\n\
        // shadewright: allow(missing-return, unused-variable)\nint b;\nint c; // !unused-variable\n}\n\
        // shadewright: allow-file(unused-function)";
    assert_lints("a.comp", text);
    let manifest = "[[shader]]\nsource = 'a.comp'\nmatrix = { A = [1, 2] }\n";
    let sandbox = Sandbox::new(&[("a.comp", text), ("shaders.toml", manifest)]);
    for line in ["compile a.comp", "glslc a.comp", "build shaders.toml", "check --allow unused-variable a.comp"] {
        assert_eq!(sandbox.run(line).stderr, "", "{line}");
    }
    let denied = sandbox.fails("check --deny-warnings --message-format short shaders.toml");
    assert_eq!(denied, "a.comp:7:5: error: `c` is never used\n");
    sandbox.write("shaders.toml", format!("{manifest}allow = ['unused-variable']"));
    sandbox.ok("check --deny-warnings shaders.toml");
    sandbox.write("shaders.toml", format!("{manifest}allow = ['unused']"));
    assert!(sandbox.fails("check shaders.toml").contains("`unused` is not a lint"));
}

#[test]
fn an_include_and_a_listing_are_checked_alone() {
    let listing = "OpCapability Shader\nOpCapability Linkage\nOpMemoryModel Logical GLSL450\n%int = OpTypeInt 32 1\n";
    let sandbox = Sandbox::new(&[
        (
            "good.glsl",
            "shared uint total;\nuint later(uint x);\nuint sum(uint x) { barrier(); return later(subgroupAdd(x)); }",
        ),
        ("bad.h", "float f() { return gain; }"),
        ("good.spvasm", listing),
        ("bad.spvasm", &format!("{listing}%again = OpTypeInt 32 1\n")),
    ]);
    assert_eq!(sandbox.run("check good.glsl good.spvasm").stderr, "");
    assert_snapshot!(sandbox.fails("check bad.h bad.spvasm"));
}

/// The codes in a source file: what follows a catalogue row's parameters, or a call that makes a diagnostic.
fn codes_in(text: &str) -> impl Iterator<Item = String> {
    let is_catalogue = text.contains("catalogue! {");
    let pieces: Vec<_> = text.split('"').collect();
    let is_code = move |pair: &&[&str]| {
        let before = pair[0].trim_end();
        let is_made =
            ["Diagnostic::error(", "Diagnostic::warning(", ".code =", "(token,", "(opcode,", "errors::at(name,"];
        (is_catalogue && before.ends_with(')') || is_made.iter().any(|it| before.ends_with(it)))
            && pair[1].bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'-')
    };
    pieces.windows(2).filter(is_code).map(|pair| pair[1].to_owned()).collect::<Vec<_>>().into_iter()
}

#[test]
fn every_code_is_explained() {
    let crates = Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap();
    let (mut codes, mut pending) =
        (BTreeSet::new(), crates.read_dir().unwrap().map(|it| it.unwrap().path().join("src")).collect::<Vec<_>>());
    while let Some(path) = pending.pop() {
        match path.read_dir() {
            Ok(entries) => pending.extend(entries.map(|entry| entry.unwrap().path())),
            Err(_) => codes.extend(codes_in(&std::fs::read_to_string(path).unwrap_or_default())),
        }
    }
    let sandbox = Sandbox::new(&[]);
    let list = sandbox.ok("explain");
    let explained: BTreeSet<_> = list.lines().map(|line| line.split(' ').next().unwrap().to_owned()).collect();
    assert!(codes.len() > 100 && explained.len() == list.lines().count());
    assert_eq!(codes.difference(&explained).collect::<Vec<_>>(), [""; 0]);
    assert!(sandbox.ok("explain unset-variable").contains("float sum = 0.0;"));
    assert!(sandbox.fails("explain overlaod").contains("the nearest is `overload`"));
}
