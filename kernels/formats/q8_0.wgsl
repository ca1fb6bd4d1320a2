// Signed bytes, with one scale for each 32.
fn decode(row_start: u32, span: u32) -> Span {
  let bytes = load_16_bytes(row_start + QUANTS + span * 16);
  let quants = mat4x4f(
    vec4f(unpack4xI8(bytes.x)),
    vec4f(unpack4xI8(bytes.y)),
    vec4f(unpack4xI8(bytes.z)),
    vec4f(unpack4xI8(bytes.w)),
  );
  return Span(quants, load_half(row_start + SCALE + span / 2 * 2), 0);
}
