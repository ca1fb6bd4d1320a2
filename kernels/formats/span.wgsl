// What every weight format shares. A format adds `fn decode(row_start: u32, span: u32) -> Span`, and finds the plane
// of each of its fields at the byte offset that a constant of the field's name gives (see repack.ts).

// Sixteen neighbouring weights, each `scale * quant + offset`. No GGUF type changes its scale more often than that.
struct Span {
  quants: mat4x4f,
  scale: f32,
  offset: f32,
}

const SPANS = COLUMNS / 16;

@group(0) @binding(1) var<storage> weights: array<vec4u>;

// Rows past the end repeat the last one, so that a tile needs no bounds check until it writes.
fn read_span(row: u32, span: u32) -> Span {
  return decode(min(row, ROWS - 1) * ROW_BYTES, span);
}

fn read_weights(row: u32, span: u32) -> mat4x4f {
  let w = read_span(row, span);
  let scale = vec4f(w.scale);
  let offset = vec4f(w.offset);
  return mat4x4f(
    fma(w.quants[0], scale, offset),
    fma(w.quants[1], scale, offset),
    fma(w.quants[2], scale, offset),
    fma(w.quants[3], scale, offset),
  );
}

fn load_16_bytes(address: u32) -> vec4u {
  return weights[address / 16];
}

// The bytes from `address` to the end of its word, in the low bits.
fn load_bits(address: u32) -> u32 {
  return weights[address / 16][address / 4 % 4] >> (address % 4 * 8);
}

fn load_half(address: u32) -> f32 {
  return unpack2x16float(load_bits(address)).x;
}

// The bits that `mask` selects from each of 16 bytes, after shifting them down.
fn byte_field(bytes: vec4u, shift: u32, mask: u32) -> vec4u {
  return (bytes >> vec4u(shift)) & vec4u(mask * 0x01010101);
}

// A span's share of a plane with `bits` bits to a weight, as the K types pack them: the lowest bits of 32 bytes are
// 32 weights', the next bits of the same bytes the next 32 weights', and so on.
fn k_field(plane: u32, span: u32, bits: u32) -> vec4u {
  let bit = span / 2 * bits;
  return byte_field(load_16_bytes(plane + bit / 8 * 32 + span % 2 * 16), bit % 8, (1u << bits) - 1);
}

fn unsigned_bytes(bytes: vec4u) -> mat4x4f {
  return mat4x4f(
    vec4f(unpack4xU8(bytes.x)),
    vec4f(unpack4xU8(bytes.y)),
    vec4f(unpack4xU8(bytes.z)),
    vec4f(unpack4xU8(bytes.w)),
  );
}
