// Each run of 128 weights has 64 bytes of nibbles and 32 bytes of top bits, and each span a signed 8-bit scale.
fn decode(row_start: u32, span: u32) -> Span {
  let low = byte_field(load_16_bytes(row_start + NIBBLES + span / 8 * 64 + span % 4 * 16), span / 4 % 2 * 4, 0xf);
  let top = k_field(row_start + TOP_BITS, span, 2);
  let span_scale = f32(unpack4xI8(load_bits(row_start + SPAN_SCALES + span)).x);
  let scale = load_half(row_start + SCALE + span / 16 * 2) * span_scale;
  return Span(unsigned_bytes(low | (top << vec4u(4))), scale, -32 * scale);
}
