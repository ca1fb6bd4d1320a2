// Blocks of 32 weights, whose low nibbles are the first span and whose high nibbles are the second.
fn block_nibbles(row_start: u32, span: u32) -> vec4u {
  return byte_field(load_16_bytes(row_start + NIBBLES + span / 2 * 16), span % 2 * 4, 0xf);
}

// Moves bit i of the 16 at `address` to bit 4 of byte i.
fn fifth_bits(address: u32) -> vec4u {
  let fours = (vec4u(load_bits(address)) >> vec4u(0, 4, 8, 12)) & vec4u(0xf);
  return (fours * 0x02040810) & vec4u(0x10101010);
}
