fn decode(row_start: u32, span: u32) -> Span {
  let address = row_start + VALUES + span * 64;
  let values = mat4x4f(
    bitcast<vec4f>(load_16_bytes(address)),
    bitcast<vec4f>(load_16_bytes(address + 16)),
    bitcast<vec4f>(load_16_bytes(address + 32)),
    bitcast<vec4f>(load_16_bytes(address + 48)),
  );
  return Span(values, 1, 0);
}
