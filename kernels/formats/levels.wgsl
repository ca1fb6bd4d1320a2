// The IQ4 types' nibbles pick from 16 unevenly spaced levels, from -127 to 113.
fn levels(nibbles: vec4u) -> mat4x4f {
  let n = unsigned_bytes(nibbles);
  return mat4x4f(level(n[0]), level(n[1]), level(n[2]), level(n[3]));
}

// This quartic passes within 0.44 of every level, so it rounds to them exactly. A table would take a load from memory
// for each weight, since GPUs cannot index registers.
fn level(n: vec4f) -> vec4f {
  return round((((0.001586043 * n + 0.03108644) * n - 1.371927) * n + 24.17383) * n - 126.567);
}
