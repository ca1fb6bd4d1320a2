// The cache, for kernels that add the batch's keys and values to it.

@group(0) @binding(5) var<storage, read_write> keys: array<vec4u>;
@group(0) @binding(6) var<storage, read_write> values: array<u32>;

const LARGEST_F16 = 65504.0;

// When decoding, the workgroup that is about to read the new key stores it first, which saves a dispatch.
fn store_newest(end: u32, kv_head: u32, lane: u32) {
  if position_of(end - 1) == batch.position {
    store(end - 1, kv_head, lane);
    storageBarrier();
    workgroupBarrier();
  }
}

// The key is row 0 of the tile, and the value row 1.
fn store(key: u32, kv_head: u32, lane: u32) {
  let token = position_of(key) - batch.position;
  let k = qkv[qkv_pair(token, HEADS + kv_head, lane)];
  let v = qkv[qkv_pair(token, HEADS + KV_HEADS + kv_head, lane)];
  tile[lane * 2][0] = vec4f(k.x, v.x, 0, 0);
  tile[lane * 2 + 1][0] = vec4f(k.y, v.y, 0, 0);
  spread_tile(lane);

  let slot = slot_of(key);
  let scales = choose_scales();
  if lane < WORDS / 4 {
    let word = lane * 4;
    keys[key_index(slot, kv_head, lane)] = vec4u(
      pack(0, word, scales.x),
      pack(0, word + 1, scales.x),
      pack(0, word + 2, scales.x),
      pack(0, word + 3, scales.x),
    );
  }
  if lane < WORDS {
    values[value_index(slot, kv_head, lane)] = pack(1, lane, scales.y);
  }
  if QUANTIZED && lane == 0 {
    values[scales_index(slot, kv_head)] = pack2x16float(scales);
  }
}

// At least f16's smallest normal number, since smaller ones may be flushed to zero.
fn choose_scales() -> vec2f {
  var largest = vec2f(0x1p-14f);
  for (var dimension = 0u; QUANTIZED && dimension < HEAD_SIZE; dimension++) {
    largest = max(largest, abs(tile[dimension][0].xy));
  }
  return quantizeToF16(min(largest, vec2f(LARGEST_F16)));
}

fn pack(row: u32, word: u32, scale: f32) -> u32 {
  var numbers = vec4f();
  for (var i = 0u; i < PER_WORD; i++) {
    numbers[i] = tile[word * PER_WORD + i][0][row];
  }
  if QUANTIZED {
    return pack4x8snorm(numbers / scale);
  }
  // Packing a number past f16's range is undefined.
  return pack2x16float(clamp(numbers.xy, vec2f(-LARGEST_F16), vec2f(LARGEST_F16)));
}
