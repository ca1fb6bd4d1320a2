// As Q4_0, with bit i of a further field as the fifth bit of weight i.
fn decode(row_start: u32, span: u32) -> Span {
  let quants = block_nibbles(row_start, span) | fifth_bits(row_start + FIFTH_BITS + span * 2);
  let scale = load_half(row_start + SCALE + span / 2 * 2);
  return Span(unsigned_bytes(quants), scale, -16 * scale);
}
