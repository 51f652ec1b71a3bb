//! Operations as the packages ask for them, with JSON standing in for their values.

use serde_json::{Value, from_value, json};
use shadewright_calls::{Operation, Options, Reply, Source};

fn call(operation: Value, text: &str, options: Value) -> Reply {
    let request = from_value::<Options>(options).unwrap().request(Source::Text(text.into()));
    let operation = from_value::<Operation>(operation).unwrap();
    request.map_or_else(Reply::refusal, |request| operation.apply(request, &mut |_| Err(String::new())))
}

fn floats(shape: &[usize], numbers: &[f32]) -> Value {
    let bytes: Vec<u8> = numbers.iter().flat_map(|number| number.to_le_bytes()).collect();
    json!({ "array": { "dtype": "float32", "shape": shape, "bytes": bytes } })
}

const TURN: &str = "#version 450
struct Body { float mass; MORE };
layout(binding = 0, row_major) buffer Bodies { Body bodies[]; };
layout(binding = 1) buffer Sums { float sum; } sums[2];
layout(push_constant) uniform Push { float unused, gain; } push;
void main() {
    uint index = gl_GlobalInvocationID.x;
    bodies[index].turn[1] *= push.gain * bodies[index].mass;
    sums[1].sum = sums[0].sum + 1.0;
}";

fn turn(groups: u32, masses: &[f32]) -> Reply {
    let turns: Vec<f32> = (0..12u8).map(f32::from).collect();
    let bodies =
        json!({ "members": [["turn", floats(&[2, 2, 3], &turns)], ["mass", floats(&[masses.len()], masses)]] });
    let resources = json!([
        ["bodies", bodies],
        ["gain", { "json": "10" }],
        ["sums[0]", { "json": "4" }],
        ["sums[1]", { "json": "{\"sum\": 0}" }],
    ]);
    let options = json!({ "name": "turn.comp", "defines": [["MORE", "mat2x3 turn;"]] });
    call(json!({ "run": { "resources": resources, "groups": [groups, 1, 1], "strict": true } }), TURN, options)
}

#[test]
fn members_are_laid_out_by_the_shader_and_come_back_as_they_were_given() {
    let resources = serde_json::to_value(turn(2, &[1.0, 2.0]).product).unwrap()["resources"].take();
    let turned = [0.0, 1.0, 2.0, 30.0, 40.0, 50.0, 6.0, 7.0, 8.0, 180.0, 200.0, 220.0];
    assert_eq!(resources[0][1]["members"][0], json!(["turn", floats(&[2, 2, 3], &turned)]));
    assert_eq!(resources[2], json!(["sums[0]", { "json": "4.0" }]));
    assert_eq!(resources[3], json!(["sums[1]", { "json": "{\"sum\":5.0}" }]));
}

#[test]
fn members_of_one_array_must_be_as_long_as_each_other() {
    insta::assert_snapshot!(turn(1, &[1.0]).report, @"error[run]: the length of `bodies.mass` is 1, but that of the member before it is 2");
}

#[test]
fn a_strict_run_fails_at_the_line_that_goes_out_of_bounds() {
    let reply = turn(3, &[1.0, 2.0]);
    assert!(!reply.succeeded);
    insta::assert_snapshot!(reply.report, @r"
    error[undefined-behaviour]: invocation (2, 0, 0) reads buffer 0:0 (`Bodies`) at byte 64, but it has 64 bytes
     --> turn.comp:8:5
      |
    8 |     bodies[index].turn[1] *= push.gain * bodies[index].mass;
      |     ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^
    ");
}

#[test]
fn a_setting_that_means_nothing_is_refused() {
    let shader = "#version 450\nvoid main() {}";
    insta::assert_snapshot!(call(json!("compile"), shader, json!({ "stage": "pixel" })).report, @"error[request]: there is no stage `pixel`");
    let unknown_pass = json!({ "optimize": { "passes": ["faster"] } });
    insta::assert_snapshot!(call(unknown_pass, shader, json!({ "stage": "comp" })).report, @"error[request]: there is no pass called `faster`");
}
