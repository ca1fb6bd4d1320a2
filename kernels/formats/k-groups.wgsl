// Eight groups of 32 weights. The header holds two f16 factors, then a 6-bit scale and minimum for each group.
// `high_bits` has whatever lies above each weight's nibble.
fn group_span(row_start: u32, span: u32, high_bits: vec4u) -> Span {
  let group = span / 2 % 8;
  let header = load_16_bytes(row_start + HEADER + span / 16 * 16);

  // Groups 0-3 have a byte each for scale and minimum. Groups 4-7 have a nibble each, and those bytes' spare bits.
  let bytes = (header.yzw >> vec3u(group % 4 * 8)) & vec3u(0xff);
  let early = bytes.xy & vec2u(0x3f);
  let late = vec2u(bytes.z & 0xf, bytes.z >> 4) | ((bytes.xy >> vec2u(2)) & vec2u(0x30));
  let factors = unpack2x16float(header.x) * vec2f(select(early, late, group >= 4));

  return Span(unsigned_bytes(k_field(row_start + NIBBLES, span, 4) | high_bits), factors.x, -factors.y);
}
