const HEADS = KV_HEADS * GROUP;
const PAIRS = HEAD_SIZE / 2;

// A token's query heads are followed by its key heads, and those by its value heads.
fn qkv_pair(token: u32, head: u32, pair: u32) -> u32 {
  return (token * (HEADS + 2 * KV_HEADS) + head) * PAIRS + pair;
}
