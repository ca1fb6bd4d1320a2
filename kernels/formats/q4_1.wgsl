// A block's two f16 factors are its scale and its offset.
fn decode(row_start: u32, span: u32) -> Span {
  let factors = unpack2x16float(load_bits(row_start + FACTORS + span / 2 * 4));
  return Span(unsigned_bytes(block_nibbles(row_start, span)), factors.x, factors.y);
}
