use crate::sandbox::Sandbox;

fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new(&[("note", "mine")]);
    sandbox.write("a.dxo", include_bytes!("../../../dx/tests/dx/data/kernel.dxo"));
    sandbox.ok("container sign a.dxo");
    sandbox
}

fn parts(sandbox: &Sandbox, file: &str) -> String {
    let info: serde_json::Value = serde_json::from_str(&sandbox.ok(&format!("container info --json {file}"))).unwrap();
    info["Parts"].as_array().unwrap().iter().map(|part| part["Name"].as_str().unwrap()).collect::<Vec<_>>().join(" ")
}

#[test]
fn edits_keep_a_container_signed() {
    let sandbox = sandbox();
    sandbox.ok("container strip a.dxo --debug --reflection --root-signature --part HASH");
    sandbox.ok("container add a.dxo PRIV note -o b.dxo");
    sandbox.ok("container verify b.dxo");
    assert_eq!(parts(&sandbox, "b.dxo"), "SFI0 ISG1 OSG1 PSV0 ILDN DXIL PRIV");
    assert_eq!(sandbox.ok("container extract b.dxo PRIV"), "mine");
    assert!(sandbox.fails("container add b.dxo PRIV note").contains("already"));
    sandbox.ok("container add b.dxo PRIV note --replace");
}

#[test]
fn yaml_gives_the_container_back_and_can_be_edited() {
    let sandbox = sandbox();
    sandbox.ok("container to-yaml a.dxo -o a.yaml");
    assert_eq!(sandbox.run("container from-yaml a.yaml").stdout, sandbox.read("a.dxo"));
    sandbox.write("b.yaml", sandbox.text("a.yaml").replace("NumThreadsX:     8", "NumThreadsX: 9"));
    sandbox.ok("container from-yaml b.yaml --sign -o b.dxo");
    assert!(
        sandbox
            .ok("container info b.dxo")
            .contains("DigestStatus  valid\nStage         Compute\nShaderModel   6.2\nThreads       9,")
    );
}

#[test]
fn objcopy_dumps_extracts_and_removes() {
    let sandbox = sandbox();
    sandbox
        .ok("llvm-objcopy --dump-section DXIL=a.bc --extract-section=RTS0=root -w -R IL* -R !ILDN -RSTAT a.dxo b.dxo");
    assert!(sandbox.read("a.bc").starts_with(b"BC\xC0\xDE"));
    assert_eq!(sandbox.read("root"), sandbox.run("container extract a.dxo RTS0 --container").stdout);
    assert_eq!(parts(&sandbox, "b.dxo"), "SFI0 ISG1 OSG1 PSV0 RTS0 ILDN HASH DXIL");
    sandbox.ok("llvm-objcopy --regex -j .SG1 --add-section PRIV=note b.dxo");
    assert_eq!(parts(&sandbox, "b.dxo"), "ISG1 OSG1 PRIV");
    sandbox.ok("container verify b.dxo");
}

#[test]
fn listings_go_where_llvm_dis_puts_them() {
    let sandbox = sandbox();
    sandbox.ok("container extract a.dxo DXIL -o a.bc");
    sandbox.ok("llvm-dis a.bc");
    assert!(sandbox.text("a.ll").contains("@dx.op.threadId.i32(i32 93, i32 0)\n"));
    assert!(sandbox.ok("container disassemble a.dxo --part DXIL").contains("(i32 93, i32 0)  ; ThreadId\n"));
}

#[test]
fn obj2yaml_says_what_it_leaves_out() {
    let sandbox = sandbox();
    let run = sandbox.run("obj2yaml a.dxo");
    assert!(run.stderr.contains("leaves out the contents of ILDB, STAT, ILDN"), "{}", run.stderr);
    sandbox.write("a.yaml", run.text().replace("Name:            STAT", "Name: [[NAME]]"));
    sandbox.ok("yaml2obj a.yaml -D NAME=MINE -o b.dxo");
    assert!(parts(&sandbox, "b.dxo").contains("ILDB MINE"));
}

#[test]
fn a_refusal_writes_nothing() {
    let sandbox = sandbox();
    let before = sandbox.read("a.dxo");
    sandbox.write("cut.dxo", &before[..before.len() - 8]);
    assert!(
        sandbox.fails("llvm-objcopy cut.dxo out").starts_with("llvm-objcopy: error: 'cut.dxo': part DXIL, offset ")
    );
    assert!(
        sandbox
            .fails("llvm-objcopy --dump-section HASH=out --dump-section NONE=x -R DXIL a.dxo")
            .contains("no part NONE")
    );
    assert!(sandbox.fails("llvm-objcopy --strip-symbol=main a.dxo").contains("'--strip-symbol=main' is not supported"));
    assert!(sandbox.fails("obj2yaml note -o out").contains("starts with 'DXBC'"));
    assert!(!sandbox.exists("out") && sandbox.read("a.dxo") == before);
}
