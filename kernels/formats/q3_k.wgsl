// Each span has a 6-bit scale. A block stores their nibbles in 8 bytes, and then their top bits in 4.
fn decode(row_start: u32, span: u32) -> Span {
  let block = span / 16;
  let scales = row_start + SPAN_SCALES + block * 12;
  let nibble = extractBits(load_bits(scales + span % 8), span / 8 % 2 * 4, 4);
  let top = extractBits(load_bits(scales + 8 + span % 4), span / 4 % 4 * 2, 2);
  let scale = load_half(row_start + SCALE + block * 2) * (f32(nibble | (top << 4)) - 32);
  let quants = k_field(row_start + LOW_BITS, span, 2) | (k_field(row_start + THIRD_BITS, span, 1) << vec4u(2));
  return Span(unsigned_bytes(quants), scale, -4 * scale);
}
