// The bound keeps `exp` finite: WGSL leaves overflow undefined.
fn silu(x: f32) -> f32 {
  return x / (1 + exp(min(-x, 80)));
}
