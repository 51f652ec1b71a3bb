//! Microsoft's compilers on the snapshots. They are among the reference tools of `../shared`.

#![cfg(feature = "peers")]

use std::fs;
use std::path::Path;
use std::process::Command;

#[test]
fn every_snapshot_compiles() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let (file, mut count) = (Path::new(env!("CARGO_TARGET_TMPDIR")).join("snapshot.hlsl"), 0);
    for entry in fs::read_dir(root.join("tests/to_hlsl/snapshots")).unwrap() {
        let snapshot = fs::read_to_string(entry.unwrap().path()).unwrap();
        let text = &snapshot[snapshot.find("xc -T ").unwrap() - "// d".len()..];
        // The first line is `// dxc -T PROFILE -E ENTRY FLAGS`.
        let words: Vec<&str> = text.lines().next().unwrap().split(' ').collect();
        fs::write(&file, text).unwrap();
        let mut command = Command::new("python3");
        command.arg("-B").arg(root.join("../../../shared/scoreboard/hlsl_compilers.py")).arg(&file);
        let output = command.arg(words[3]).args(&words[5..]).output().unwrap();
        assert!(output.status.success(), "{text}\n{}", String::from_utf8_lossy(&output.stderr));
        count += 1;
    }
    assert!(count > 20);
}
