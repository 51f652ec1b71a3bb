import package::shapes::{Circle, area as circle_area};
import super::colours::ramp;

@if(ON) const SCALE = 2.0;
@if(!ON) const SCALE = 1.0;

struct Job {
    circle: Circle,
    @if(ON && !OFF) weight: f32,
}

@group(0) @binding(0) var<storage, read_write> jobs: array<Job, constants::COUNT>;

@compute @workgroup_size(4)
fn main(@builtin(local_invocation_index) index: u32) {
    var total = circle_area(jobs[index].circle) * SCALE;
    @if(OFF) {
        total = 0.0;
    } @elif(ON) {
        total += ramp(total).x * package::shapes::maths::TAU;
    } @else {
        total -= 1.0;
    }
    jobs[index].circle.radius = total;
}
//-- shapes
import package::shapes::maths::TAU;

struct Circle { centre: vec2f, radius: f32 }

fn area(circle: Circle) -> f32 {
    return TAU / 2 * circle.radius * circle.radius;
}
//-- shapes/maths
const TAU = 6.2831853;
const_assert TAU > 6;
//-- colours
alias Colour = vec3<f32>;

fn area(x: f32) -> f32 { return x * x; }

fn ramp(at: f32) -> Colour {
    return mix(Colour(0), Colour(1, 0.5, 0), saturate(area(at)));
}
