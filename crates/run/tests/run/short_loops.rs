//! Loops with few rounds and branches with little in them, which the executor writes out as straight code.

use shadewright_run::{Cpu, Fault};

use crate::{dispatch, gives};

/// Eight invocations, each with its number in `me`, that leave `x` in `v`.
fn source(body: &str) -> String {
    format!(
        "layout(local_size_x = 8) in; $ void main() {{ uint me = gl_LocalInvocationIndex, x = 0; {body} v[me] = x; }}"
    )
}

#[track_caller]
fn leaves(body: &str, expected: impl Fn(u32) -> u32) {
    gives(&source(body), 1, &[0; 8], &(0..8).map(expected).collect::<Vec<_>>());
}

fn faults(body: &str) -> Vec<Fault> {
    dispatch(&mut Cpu::default(), &source(body), 1, &[0; 8]).1.iter().map(|report| report.fault).collect()
}

#[test]
fn each_invocation_leaves_a_loop_at_its_own_round() {
    leaves("for (; x < 5; x++) { if (x == me) break; }", |me| me.min(5));
    leaves("uint i = 0; do { x += i; } while (++i < 4 && i != me);", |me| {
        [6, 0, 1, 3].get(me as usize).copied().unwrap_or(6)
    });
    leaves("for (uint i = 0; i < 4; i++) { if (i == me) continue; x += 1 << i; }", |me| 15 & !(1 << me));
    leaves("for (uint i = 9; i < 4; i++) { x = me; }", |_| 0);
}

#[test]
fn a_counter_that_only_some_invocations_change_is_not_a_constant() {
    leaves("for (uint i = 0; i < 6; i++) { if (i == me) i += 2; x++; }", |me| [4, 4, 4, 4, 5, 6, 6, 6][me as usize]);
    leaves("uint by = 1; for (uint i = 0; i < 4; i++) { x += by; if (i == me) { by = 10; v[me] = 1; } }", |me| {
        (0..4).map(|round| if round > me { 10 } else { 1 }).sum()
    });
}

#[test]
fn nested_loops_index_arrays_by_their_counters() {
    let fill = "uint t[3][2]; for (int i = 0; i < 3; i++) for (int j = 0; j < 2; j++) t[i][j] = me * i + j;";
    leaves(&format!("{fill} for (int i = 2; i >= 0; i--) x = x * 100 + t[i][me % 2];"), |me| {
        (0..3).rev().fold(0, |x, i| x * 100 + me * i + me % 2)
    });
}

#[test]
fn the_sides_of_a_branch_do_not_see_each_other() {
    leaves("uint y = 7; if (me < 3) { x = y; y = me; } else { y = x + 1; x = y * me; } x = x * 10 + y;", |me| {
        if me < 3 { 70 + me } else { me * 10 + 1 }
    });
    leaves("x = 9; if (me != 0) x = 24 / me;", |me| 24u32.checked_div(me).unwrap_or(9));
}

#[test]
fn faults_are_still_found_and_none_is_made_up() {
    assert_eq!(faults("uint t[2] = uint[](me, 1); for (int i = 0; i < 3; i++) x += t[i];"), [Fault::OutOfBounds]);
    assert_eq!(faults("uint y; if (me < 7) y = me; x = y;"), [Fault::Uninitialized]);
    assert_eq!(faults("uint y; if (me < 7) y = me; if (me < 6) x = y;"), []);
}
