@group(0) @binding(0) var image: texture_2d<f32>;
@group(0) @binding(1) var linear: sampler;

fn brighten(shade: ptr<function, vec4f>, by: f32) { *shade += by; }

@fragment
fn paint(@builtin(position) position: vec4f) -> @location(0) vec4f {
  var shade = textureSample(image, linear, position.xy / 32);
  var wave = 0u;
  loop {
    let height = f32(wave) * 8;
    if position.y < height { continue; }
    brighten(&shade, 0.0625);
    continuing {
      wave++;
      break if height > 20;
    }
  }
  if position.x > 30 { shade.b = 1; }
  return shade + dpdx(position.x) / 8;
}
