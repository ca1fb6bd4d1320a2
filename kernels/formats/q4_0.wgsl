// A block's low nibbles are its first span, and its high nibbles the second.
fn decode(row_start: u32, span: u32) -> Span {
  let block = span / 2;
  let nibbles = byte_field(load_16_bytes(row_start + NIBBLES + block * 16), span % 2 * 4, 0xf);
  let scale = load_half(row_start + SCALE + block * 2);
  return Span(unsigned_bytes(nibbles), scale, -8 * scale);
}
