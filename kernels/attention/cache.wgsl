// Where keys and values lie in the cache, both as pairs of f16. A slot is one position of one sequence.

const HEADS = KV_HEADS * GROUP;
const PAIRS = HEAD_SIZE / 2;

// Keys are read by one lane for each slot, 8 dimensions at a time, so 32 neighbouring slots are interleaved.
fn key_octet(slot: u32, kv_head: u32, octet: u32) -> u32 {
  return ((slot / 32 * KV_HEADS + kv_head) * (HEAD_SIZE / 8) + octet) * 32 + slot % 32;
}

// Values are read by one lane for each pair of dimensions.
fn value_pair(slot: u32, kv_head: u32, pair: u32) -> u32 {
  return (slot * KV_HEADS + kv_head) * PAIRS + pair;
}
