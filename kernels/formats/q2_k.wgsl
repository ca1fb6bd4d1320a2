// Each span has a byte with a 4-bit scale and a 4-bit minimum, and each block an f16 factor for either.
fn decode(row_start: u32, span: u32) -> Span {
  let nibbles = (vec2u(load_bits(row_start + SPAN_SCALES + span)) >> vec2u(0, 4)) & vec2u(0xf);
  let factors = unpack2x16float(load_bits(row_start + FACTORS + span / 16 * 4)) * vec2f(nibbles);
  return Span(unsigned_bytes(k_field(row_start + QUANTS, span, 2)), factors.x, -factors.y);
}
