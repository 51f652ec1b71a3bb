//! What every command promises of its outputs.

use std::io::{Read, Seek};

use insta::assert_snapshot;

use crate::sandbox::Sandbox;

const EMPTY: &str = "#version 450\nvoid main() {}\n";
const FRAGMENT: &str = "#version 450\n#extension GL_GOOGLE_include_directive : require\n#include \"k.inc\"
layout(location = 0) out vec4 colour;\nvoid main() { colour = vec4(K); }\n";

fn project() -> Sandbox {
    Sandbox::new(&[("a.comp", EMPTY), ("a.frag", FRAGMENT), ("k.inc", "#define K 1\n")])
}

fn module(sandbox: &Sandbox) -> Vec<u8> {
    sandbox.run("glslc a.comp -o -").stdout
}

#[test]
fn no_command_replaces_what_it_read() {
    let sandbox = project();
    std::fs::hard_link(sandbox.path("a.frag"), sandbox.path("twin")).unwrap();
    sandbox.ok("compile a.comp -o module");
    let module = sandbox.read("module");
    let mut commands = vec![
        "run a.frag -o a.frag",
        "reflect a.frag -o k.inc",
        "compile a.frag -o k.inc",
        "glslc a.frag -MD -MF k.inc",
        "glslang -V a.frag --depfile a.frag",
        "disassemble module -o module",
        "spirv-dis module -o ./module",
    ];
    commands.extend(cfg!(unix).then_some("compile a.frag -o twin"));
    for command in commands {
        assert!(sandbox.fails(command).contains("would replace the source"), "{command}");
    }
    assert_eq!((sandbox.text("a.frag"), sandbox.text("k.inc")), (FRAGMENT.into(), "#define K 1\n".into()));
    assert_eq!((sandbox.read("module"), sandbox.listing()), (module, "a.comp a.frag k.inc module twin".into()));
}

#[test]
fn a_module_can_be_edited_in_place() {
    let sandbox = project();
    sandbox.ok("compile a.comp -o a.spv");
    let before = sandbox.read("a.spv").len();
    sandbox.ok("optimize a.spv -o a.spv --strip-debug");
    sandbox.ok("spirv-link a.spv -o a.spv");
    assert!(sandbox.read("a.spv").len() < before);
}

#[test]
fn a_file_that_the_caller_holds_open_gets_the_output() {
    let sandbox = project();
    sandbox.write("held", "");
    let (mut held, mut bytes) = (std::fs::File::open(sandbox.path("held")).unwrap(), Vec::new());
    sandbox.ok("glslc a.comp -o held");
    held.rewind().and_then(|()| held.read_to_end(&mut bytes)).unwrap();
    assert_eq!(bytes, module(&sandbox));
}

#[test]
fn several_outputs_are_written_all_or_none() {
    let sandbox = project();
    sandbox.write("out", "earlier");
    sandbox.write("bad.comp", "#version 450\nvoid");
    sandbox.fails("glslc a.comp -o out -MD -MF nowhere/out.d");
    sandbox.fails("glslang -V a.comp -o out --depfile nowhere/out.d");
    sandbox.fails("compile a.comp bad.comp");
    assert_snapshot!(sandbox.fails("glslc a.comp -o out -MD -MF ./out"), @"glslc: error: cannot write './out': two outputs have this name");
    sandbox.fails("glslc a.comp -o new -MD -MF ./new");
    assert_eq!((sandbox.text("out"), sandbox.listing()), ("earlier".into(), "a.comp a.frag bad.comp k.inc out".into()));
}

#[test]
fn glslc_keeps_the_last_of_two_outputs_with_one_name() {
    let sandbox = project();
    sandbox.write("other/a.comp", "#version 450\nshared int n;\nvoid main() { n = 1; }\n");
    sandbox.ok("glslc -c other/a.comp a.comp");
    assert_eq!(sandbox.read("a.comp.spv"), module(&sandbox));
}

#[test]
fn an_output_holds_what_its_suffix_promises() {
    let sandbox = project();
    assert_snapshot!(sandbox.fails("compile a.comp -o a.PNG"), @"shadewright: error: 'a.PNG' would hold a SPIR-V module, which is not what .png stands for");
    sandbox.ok("reflect a.comp -o a.json");
    assert!(sandbox.text("a.json").starts_with('{'));
}

#[test]
fn includes_can_be_forbidden() {
    assert!(project().fails("compile --no-includes a.frag").contains("--no-includes forbids it"));
}

#[test]
fn a_suffix_is_read_in_any_case() {
    let sandbox = Sandbox::new(&[("A.COMP", EMPTY), ("B.Wgsl", "@compute @workgroup_size(1) fn main() {}")]);
    sandbox.write("C.AMBER", "#!amber\n");
    for command in ["compile A.COMP B.Wgsl", "glslc -c A.COMP", "glslang -V A.COMP", "run C.AMBER"] {
        sandbox.ok(command);
    }
}

#[test]
fn text_from_a_file_sends_no_escapes() {
    let sandbox =
        Sandbox::new(&[("a.comp", "#version 450\n#error \x1b[8mhidden\x07\n"), ("m.toml", "# \x1b]0;x\x07\n")]);
    for command in ["glslc a.comp", "check a.comp", "check --message-format short a.comp", "build m.toml"] {
        assert!(!sandbox.fails(command).contains(['\x1b', '\x07']), "{command}");
    }
    assert_eq!(shadewright_build::for_terminal("\x1b[1mok\x1b[2J\r\n\r", true), "\x1b[1mok␛[2J\r\n␍");
}

#[cfg(target_os = "linux")]
mod linux {
    use super::*;

    #[test]
    fn a_descriptor_gets_the_output() {
        let sandbox = project();
        sandbox.shell("exec 3<>gone; echo old >&3; rm gone; $S glslc a.comp -o /dev/fd/3; cat /dev/fd/3 >copy");
        sandbox.shell("{ printf first; $S glslc a.comp -o /dev/stdout; printf last; } >log");
        assert_eq!(sandbox.read("copy"), module(&sandbox));
        assert_eq!(sandbox.read("log"), [&b"first"[..], &module(&sandbox), b"last"].concat());
        assert_eq!(sandbox.listing(), "a.comp a.frag copy k.inc log");
    }

    #[test]
    fn a_source_on_standard_input_or_behind_a_link_is_guarded() {
        let sandbox = project();
        sandbox
            .shell("! $S compile --stage comp - -o a.comp <a.comp && ln -s a.comp link && ! $S glslc a.comp -o link");
        assert_eq!(sandbox.text("a.comp"), EMPTY);
    }

    #[test]
    fn a_writable_file_in_a_read_only_folder_is_written() {
        let sandbox = project();
        sandbox.write("locked/out", vec![b'x'; 10_000]);
        sandbox.shell(
            "chmod 555 locked; [ $(id -u) = 0 ] && as='setpriv --bounding-set=-dac_override --inh-caps=-dac_override'
             $as $S glslc a.comp -o locked/out && chmod 755 locked",
        );
        assert_eq!(sandbox.read("locked/out"), module(&sandbox));
    }

    #[test]
    fn a_full_disk_damages_nothing() {
        let sandbox = project();
        sandbox.write("big.comp", format!("#version 450\nshared int n;\nvoid main() {{ {} }}", "n++;".repeat(500)));
        sandbox.write("empty", "");
        sandbox.write("earlier", "earlier");
        sandbox
            .shell("ulimit -f 1; for out in empty earlier new; do $S glslc big.comp -o $out; [ $? = 1 ] || exit; done");
        sandbox.fails("glslc a.comp -o earlier -MD -MF /dev/full");
        assert_eq!((sandbox.text("empty"), sandbox.text("earlier")), ("".into(), "earlier".into()));
        assert_eq!(sandbox.listing(), "a.comp a.frag big.comp earlier empty k.inc");
    }

    #[test]
    fn includes_work_in_a_folder_whose_name_is_not_utf_8() {
        let sandbox = project();
        sandbox.shell(
            r#"set -e; d=$(printf 'caf\351'); mkdir $d; mv a.frag k.inc $d; cp $d/a.frag .
               $S glslc $d/a.frag -o $d/out -MD; $S glslang -V $d/a.frag; $S compile $d/a.frag
               $S glslc -I$d a.frag; $S compile -I $d a.frag
               [ "$(cat $d/out.d)" = "$d/out: $d/a.frag $d/k.inc" ]"#,
        );
    }

    #[test]
    fn a_lack_of_memory_is_an_error() {
        let sandbox = project();
        let printed = sandbox.shell("ulimit -v 1000000; $S run a.comp --buffer 0:0=zeros:2000000000; echo $?");
        assert_snapshot!(printed, @r"
        shadewright: error: out of memory: the system refused 2000000000 bytes
        1
        ");
    }
}
