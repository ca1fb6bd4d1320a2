fn decode(row_start: u32, span: u32) -> Span {
  let scale = load_half(row_start + SCALE + span / 2 * 2);
  return Span(unsigned_bytes(block_nibbles(row_start, span)), scale, -8 * scale);
}
