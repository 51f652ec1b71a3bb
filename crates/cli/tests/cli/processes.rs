//! A time-out or Ctrl-C leaves no process behind, and work goes on without threads.

use crate::sandbox::Sandbox;

const SHADER: &str = "#version 450\nlayout(binding = 0) buffer D { int v[]; };\nvoid main() { v[0] = 1; }\n";

/// Passes the original. For any other candidate it hangs, beside a process whose parent has gone.
const HANGING_TEST: &str = "cmp -s $1 a.comp && exit 0
[ -e pids ] && exit 1
(sleep 60 & echo $! >>pids)
sh -c 'echo $$ >>pids; : >started; exec sleep 60'";

/// Succeeds once none of `pids` runs. One that nobody has waited for does not count.
const ALL_ENDED: &str = "[ $(wc -l <pids) = 2 ] || exit; for try in $(seq 100); do
  ps -o stat= -p $(paste -sd, pids) | grep -qv Z || exit 0; sleep 0.1
done; exit 1";

#[test]
fn a_time_out_ends_all_that_a_test_started() {
    let sandbox = Sandbox::new(&[("a.comp", SHADER), ("test.sh", HANGING_TEST)]);
    sandbox.ok("reduce a.comp -j 1 --timeout 2 -o small.comp -- sh test.sh");
    sandbox.shell(ALL_ENDED);
}

#[test]
fn a_signal_ends_all_that_a_test_started() {
    let sandbox = Sandbox::new(&[("a.comp", SHADER), ("test.sh", HANGING_TEST)]);
    sandbox.shell(
        "mkdir scratch; TMPDIR=scratch $S reduce a.comp -j 1 -o small.comp -- sh test.sh &
         until [ -e started ]; do sleep 0.05; done; kill $!; wait $!; [ $? = 143 ] && rmdir scratch",
    );
    sandbox.shell(ALL_ENDED);
    assert_eq!(sandbox.text("small.comp"), SHADER);
}

#[test]
#[cfg(target_pointer_width = "64")]
fn without_threads_the_work_is_done_on_one() {
    let manifest = "output.header = 'all.h'\n[[shader]]\nsource = 'a.comp'\n[[shader]]\nsource = 'b.comp'\n";
    let sandbox = Sandbox::new(&[("a.comp", SHADER), ("b.comp", SHADER), ("shaders.toml", manifest)]);
    // No thread can have a stack of this size.
    sandbox.shell(
        "set -e; export RUST_MIN_STACK=1000000000000000000
         $S glslc -c a.comp b.comp; $S build; $S reduce a.comp -o small.comp -- true
         $S fuzz a.comp --write --seeds 0..2; $S run a.comp --groups 100000 --buffer 0:0=zeros:4",
    );
    assert!(sandbox.exists("b.comp.spv") && sandbox.exists("all.h") && sandbox.exists("findings/variant-1.comp"));
}
