// As Q4_0, with bit i of a further field as the fifth bit of weight i.
fn decode(row_start: u32, span: u32) -> Span {
  let block = span / 2;
  let nibbles = byte_field(load_16_bytes(row_start + NIBBLES + block * 16), span % 2 * 4, 0xf);
  let fours = (vec4u(load_bits(row_start + FIFTH_BITS + span * 2)) >> vec4u(0, 4, 8, 12)) & vec4u(0xf);
  // The product moves bit k to bit 4 of byte k.
  let fifth_bits = (fours * 0x02040810) & vec4u(0x10101010);
  let scale = load_half(row_start + SCALE + block * 2);
  return Span(unsigned_bytes(nibbles | fifth_bits), scale, -16 * scale);
}
