fn decode(row_start: u32, span: u32) -> Span {
  return Span(levels(block_nibbles(row_start, span)), load_half(row_start + SCALE + span / 2 * 2), 0);
}
