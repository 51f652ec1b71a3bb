//! `fuzz` and `reduce`. The programs under test are shell scripts.
#![cfg(unix)]

use crate::sandbox::Sandbox;

const OWN: &str = env!("CARGO_BIN_EXE_shadewright");

const SUM: &str = "#version 450
layout(binding = 0) buffer Data { int v[4]; };
void main() {
  int sum = 0;
  for (int i = 1; i < 4; i++) {
    sum += v[i] * 77;
  }
  v[0] = sum;
}
";

const PAINT: &str = "#version 450
layout(location = 0) out vec4 colour;
void main() {
  // <script>document.title = 'ran'</script>
  colour = vec4(gl_FragCoord.xy / 32.0, 0.0, 1.0);
}
";

const DESCRIPTORS: &str = "#version 450
layout(binding = 0) buffer Data { float v; } data[2];
layout(binding = 1) uniform samplerCube sky[20];
layout(binding = 2) uniform textureBuffer given;
layout(binding = 3, rgba8) uniform imageBuffer texels;
layout(binding = 4, rgba8) uniform image3D volume;
layout(binding = 5) uniform sampler samplers[2];
layout(binding = 6) uniform texture1DArray rows;
void main() {
  data[1].v = data[0].v + textureLod(sky[19], vec3(1.0, 0.1, 0.2), 0.0).r + imageLoad(texels, 9).g;
  data[0].v = texelFetch(samplerBuffer(given, samplers[0]), 9).b + textureLod(sampler1DArray(rows, samplers[1]), vec2(0.3, 2), 0.0).a;
  imageStore(volume, ivec3(1, 2, 3), vec4(16.0 / 32.0));
}
";

/// A compiler that gets two constants wrong if there is a one-trip loop.
fn sandbox() -> Sandbox {
    let faulty = format!(
        "grep -q 'GLF_trip[0-9]' \"$1\" && sed -i.old 's/77/78/; s/32[.]0/16.0/' \"$1\"\nexec '{OWN}' compile \"$1\" -o \"$2\""
    );
    Sandbox::new(&[("sum.comp", SUM), ("paint.frag", PAINT), ("all.comp", DESCRIPTORS), ("faulty.sh", &faulty)])
}

fn campaign(sandbox: &Sandbox, shader: &str, seeds: &str, compiler: &str) -> (i32, String) {
    let run = sandbox.run_with(&["fuzz", shader, "--seeds", seeds, "--compiler", compiler], b"");
    (run.status, run.text() + &run.stderr)
}

fn first_folder(printed: &str) -> &str {
    printed.split(':').next().unwrap()
}

#[test]
fn a_clean_campaign_goes_on_where_it_stopped() {
    let sandbox = sandbox();
    assert_eq!(sandbox.ok("fuzz sum.comp --seeds 5..9"), "4 variants, 0 findings: findings/index.html\n");
    assert_eq!(sandbox.ok("fuzz sum.comp --seeds 5..12"), "7 variants, 0 findings: findings/index.html\n");
    assert!(sandbox.fails("fuzz paint.frag --seeds 5..12").contains("choose another folder"));
}

#[test]
fn a_finding_has_a_small_shader_and_a_script_that_fails() {
    let sandbox = sandbox();
    let (status, printed) = campaign(&sandbox, "sum.comp", "0..6", "sh faulty.sh {in} {out}");
    assert!(status == 1 && printed.contains("wrong result after one-trip-loop"), "{printed}");
    let folder = first_folder(&printed);
    let reduced = sandbox.text(&format!("{folder}/reduced.comp"));
    assert!(reduced.contains("77") && reduced.lines().count() <= 12, "{reduced}");
    assert!(sandbox.fails(&format!("run {folder}/fault.amber")).contains("was expected"));

    // The same script passes with a sound compiler.
    let script = sandbox.text(&format!("{folder}/fault.amber"));
    sandbox.write(
        &format!("{folder}/sound.amber"),
        script.replace("SPIRV-ASM", "GLSL").replace("module.spvasm", "reduced.comp"),
    );
    sandbox.ok(&format!("run {folder}/sound.amber"));

    // Nothing is tried twice.
    sandbox.write("faulty.sh", "exit 3");
    let again = campaign(&sandbox, "sum.comp", "0..6", "sh faulty.sh {in} {out}").1;
    assert_eq!(Some(again.trim()), printed.lines().last());
}

/// A page with two pictures, and with markup in a shader and in a tool's output.
fn hostile_page() -> Sandbox {
    let sandbox = sandbox();
    let script =
        "grep -q 'switch (' \"$1\" && echo 'error: <img src=x onerror=alert(1)>' && exit 1; exec sh faulty.sh \"$@\"";
    sandbox.write("loud.sh", script);
    campaign(&sandbox, "paint.frag", "0..16", "sh loud.sh {in} {out}");
    sandbox
}

#[test]
fn the_page_keeps_text_as_text() {
    let page = hostile_page().text("findings/index.html");
    assert!(
        page.contains("&lt;script&gt;") && page.contains("&lt;img src=x") && page.contains("/actual.png\" alt"),
        "{page}"
    );
    assert!(!page.contains("<script") && !page.contains("<img src=x"));
}

#[test]
#[cfg(feature = "peers")]
fn the_page_works_in_chromium() {
    let sandbox = hostile_page();
    // The page allows no script, so a frame around it looks at what Chromium made of it.
    let probe = "<iframe src=findings/index.html width=1200 onload='const page = this.contentDocument, [a, b] = page.images;
        document.body.textContent = [page.title, page.scripts.length, [...page.images].every(it => it.naturalWidth == 32),
        a.y == b.y && a.x < b.x, page.body.innerText.includes(`<img src=x`), page.querySelectorAll(`ins`).length > 0]'></iframe>";
    sandbox.write("probe.html", probe);
    let mut chromium = std::process::Command::new("chromium");
    chromium.args(["--headless", "--no-sandbox", "--allow-file-access-from-files", "--dump-dom"]);
    chromium.arg(format!("--user-data-dir={}", sandbox.path("profile").display())).arg(sandbox.path("probe.html"));
    let page = String::from_utf8(chromium.output().unwrap().stdout).unwrap();
    assert!(page.contains("<body>Shadewright findings,0,true,true,true,true"), "{page}");
}

#[test]
#[cfg(feature = "peers")]
fn a_driver_gets_the_same_images_and_samplers_as_the_cpu() {
    let source = PAINT.replace("void", "layout(binding = 0) uniform sampler2D noise;\nvoid");
    let source = source.replace("vec4(gl_FragCoord.xy / 32.0, 0.0, 1.0)", "texture(noise, gl_FragCoord.xy / 16.0)");
    Sandbox::new(&[("noise.frag", &source), ("sum.comp", SUM), ("all.comp", DESCRIPTORS)])
        .ok("fuzz noise.frag sum.comp all.comp --device vulkan --seeds 0..6");
}

#[test]
fn a_tool_that_hangs_is_a_finding_and_one_that_is_missing_an_error() {
    let sandbox = sandbox();
    sandbox.write("hang.sh", format!("grep -q GLF_trip \"$1\" && test ! -e once && touch once && exec sleep 30; exec '{OWN}' compile \"$1\" -o \"$2\""));
    let run = sandbox.run_with(
        &["fuzz", "sum.comp", "--seeds=0..3", "--timeout=2", "-o", "hung", "--compiler", "sh hang.sh {in} {out}"],
        b"",
    );
    assert!(run.text().contains("the compiler failed: it did not end within"), "{}", run.text());
    let (status, printed) = campaign(&sandbox, "sum.comp", "0..2", "./absent {in} {out}");
    assert!(
        status == 1 && printed.contains("cannot run './absent'") && !sandbox.exists("findings/campaign.json"),
        "{printed}"
    );
    assert!(campaign(&sandbox, "sum.comp", "0..2", "cc {in}").1.contains("needs {in} and {out}"));
}

#[test]
fn the_time_limit_holds_for_our_own_compiler() {
    let printed = sandbox().fails("fuzz sum.comp --seeds 0..1 --timeout 0");
    assert!(printed.contains("the compiler failed") && printed.contains("did not end within"), "{printed}");
}

#[test]
fn arrays_of_descriptors_and_every_kind_of_image_reach_the_script_of_a_finding() {
    let sandbox = sandbox();
    sandbox.ok("fuzz all.comp --seeds 0..4 -o clean");
    let printed = campaign(&sandbox, "all.comp", "0..3", "sh faulty.sh {in} {out}").1;
    let script = format!("{}/fault.amber", first_folder(&printed));
    assert!(sandbox.text(&script).contains("BUFFER_ARRAY") && sandbox.text(&script).contains("EQ_BUFFER"));
    let (failure, last) = (sandbox.fails(&format!("run {script}")), sandbox.text(&script).lines().count());
    assert!(failure.contains(&format!("fault.amber:{last}: error")), "{failure}");
}

#[test]
fn a_written_variant_is_reduced_through_its_log() {
    let sandbox = sandbox();
    assert!(sandbox.ok("fuzz sum.comp --write --seeds 0..4 -o v").contains("with identity"));
    let before = sandbox.read("v/variant-3.comp");
    sandbox.ok("reduce v/variant-3.comp -o same.comp --preserve-semantics -- true");
    assert_eq!(sandbox.text("same.comp"), SUM);
    sandbox.ok("reduce v/variant-3.comp -o small.comp -- grep -q 77");
    assert!(sandbox.text("small.comp").contains("77") && sandbox.text("small.comp").lines().count() <= 5);
    assert_eq!(sandbox.read("v/variant-3.comp"), before);
}

#[test]
fn a_module_is_varied_and_reduced() {
    let sandbox = sandbox();
    sandbox.ok("compile sum.comp -o sum.spv");
    sandbox.ok("fuzz sum.spv --seeds 0..8");
    sandbox.write("test.sh", format!("'{OWN}' disassemble \"$1\" | grep -q OpIMul"));
    sandbox.ok("reduce sum.spv -o small.spv -- sh test.sh");
    assert!(sandbox.ok("disassemble small.spv").contains("OpIMul"));
    assert!(sandbox.read("small.spv").len() * 3 < sandbox.read("sum.spv").len());
}

#[test]
fn reduce_refuses_what_it_cannot_do_and_writes_nothing() {
    let sandbox = sandbox();
    sandbox.write("bad.wgsl", "fn f() { g(); }");
    assert!(sandbox.fails("reduce sum.comp -o out.comp -- false").contains("must exit with 0 on 'sum.comp'"));
    assert!(sandbox.fails("reduce bad.wgsl --preserve-semantics -o out.comp -- true").contains("not valid: line 1"));
    assert!(sandbox.fails("reduce sum.comp -o ./sum.comp -- true").contains("would replace"));
    assert!(!sandbox.exists("out.comp") && sandbox.text("sum.comp") == SUM);
}

#[test]
fn a_file_name_never_reaches_a_shell() {
    let sandbox = Sandbox::new(&[("$(touch ran); x.comp", SUM)]);
    assert_eq!(
        sandbox.run_with(&["reduce", "$(touch ran); x.comp", "-o", "out.comp", "--", "test", "-f"], b"").status,
        0
    );
    assert!(sandbox.exists("out.comp") && !sandbox.exists("ran"));
}

#[test]
fn macros_and_include_folders_can_be_given() {
    let source = SUM.replace("77", "FACTOR * EXTRA").replace("void main", "#include <factor.glsl>\nvoid main");
    let sandbox = Sandbox::new(&[("sum.comp", &source), ("lib/factor.glsl", "#define FACTOR 77\n")]);
    assert_eq!(
        sandbox.ok("fuzz sum.comp -I lib -D EXTRA=5 --seeds 0..2"),
        "2 variants, 0 findings: findings/index.html\n"
    );
    sandbox.ok("reduce sum.comp -Ilib -DEXTRA=5 -o small.comp -- grep -q 77");
    sandbox.ok("check small.comp");
}

#[test]
fn a_shader_that_we_refuse_is_reduced_too() {
    let sandbox = Sandbox::new(&[("sum.comp", &SUM.replace("v[i] * 77", "novel<3>(v[i], 77)"))]);
    sandbox.ok("reduce sum.comp -o small.comp -- grep -q novel<3>");
    assert_eq!(sandbox.text("small.comp").trim(), "novel<3>");
}

/// The record is as the first release wrote it.
#[test]
fn a_stored_campaign_goes_on() {
    let record = r#"{"identity":"14191ebd9a741537","first":0,"next":3,"findings":[]}"#;
    let sandbox = Sandbox::new(&[("sum.comp", SUM), ("findings/campaign.json", record)]);
    assert_eq!(sandbox.ok("fuzz sum.comp --seeds 0..4"), "4 variants, 0 findings: findings/index.html\n");
}
