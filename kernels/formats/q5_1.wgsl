// Q5_0's quants with Q4_1's factors.
fn decode(row_start: u32, span: u32) -> Span {
  let quants = block_nibbles(row_start, span) | fifth_bits(row_start + FIFTH_BITS + span * 2);
  let factors = unpack2x16float(load_bits(row_start + FACTORS + span / 2 * 4));
  return Span(unsigned_bytes(quants), factors.x, factors.y);
}
