// Where keys and values lie in a slab. A slot is one position of one page. Mirrors `pageBytes` in cache-layout.ts.
//
// A word holds two f16 or, if QUANTIZED, four bytes. Bytes are fractions of a scale that each key and value has.

const PER_WORD = select(2u, 4u, QUANTIZED);
const WORDS = HEAD_SIZE / PER_WORD;
const VALUE_PAGE = PAGE * KV_HEADS * (WORDS + u32(QUANTIZED));

// Keys are read by one lane for each slot, four words at a time, so a page's slots are interleaved.
fn key_index(slot: u32, kv_head: u32, quartet: u32) -> u32 {
  return ((slot / PAGE * KV_HEADS + kv_head) * (WORDS / 4) + quartet) * PAGE + slot % PAGE;
}

// Values are read by one lane for each pair of dimensions.
fn value_index(slot: u32, kv_head: u32, word: u32) -> u32 {
  return slot / PAGE * VALUE_PAGE + (slot % PAGE * KV_HEADS + kv_head) * WORDS + word;
}

// The scales of a key and its value are one word, behind the page's values.
fn scales_index(slot: u32, kv_head: u32) -> u32 {
  return slot / PAGE * VALUE_PAGE + (KV_HEADS * WORDS + kv_head) * PAGE + slot % PAGE;
}

fn unpack(word: u32) -> vec4f {
  if QUANTIZED {
    return unpack4x8snorm(word);
  }
  return vec4f(unpack2x16float(word), 0, 0);
}

fn read_scales(slot: u32, kv_head: u32) -> vec2f {
  if QUANTIZED {
    return unpack2x16float(values[scales_index(slot, kv_head)]);
  }
  return vec2f(1);
}

fn read_value(slot: u32, kv_head: u32, pair: u32) -> vec2f {
  let numbers = unpack(values[value_index(slot, kv_head, pair * 2 / PER_WORD)]);
  return select(numbers.xy, numbers.zw, QUANTIZED && pair % 2 == 1);
}
