// Eight groups like IQ4_NL's blocks. The header holds an f16 factor, then the groups' 6-bit scales: first their top
// two bits, then their nibbles.
fn decode(row_start: u32, span: u32) -> Span {
  let group = span / 2 % 8;
  let two_headers = load_16_bytes(row_start + HEADER + span / 32 * 16);
  let header = select(two_headers.xy, two_headers.zw, span / 16 % 2 == 1);
  let group_scale = extractBits(header.y, group * 4, 4) | (extractBits(header.x, 16 + group * 2, 2) << 4);
  return Span(levels(block_nibbles(row_start, span)), unpack2x16float(header.x).x * (f32(group_scale) - 32), 0);
}
