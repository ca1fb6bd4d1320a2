// F16, or with BRAIN_FLOAT the upper half of an f32.
fn decode(row_start: u32, span: u32) -> Span {
  let first = load_16_bytes(row_start + VALUES + span * 32);
  let second = load_16_bytes(row_start + VALUES + span * 32 + 16);
  return Span(mat4x4f(widen(first.xy), widen(first.zw), widen(second.xy), widen(second.zw)), 1, 0);
}

fn widen(words: vec2u) -> vec4f {
  if BRAIN_FLOAT {
    return bitcast<vec4f>((words.xxyy << vec4u(16, 0, 16, 0)) & vec4u(0xffff0000));
  }
  return vec4f(unpack2x16float(words.x), unpack2x16float(words.y));
}
