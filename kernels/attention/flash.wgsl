// Causal attention with an online softmax. A workgroup takes one KV head, a part of the sweep's keys, and a tile of the
// queries that share it, so a key or value is read once for all the heads of its group. A row of the tile is one head
// of one token.
//
// Lanes change roles within each step: one for each key to score, then one for each pair of dimensions to sum.

const LANES = PAIRS;

// What a lane has summed so far. `even` and `odd` are its pair of dimensions, and `total` is over its own keys.
struct Sums {
  highest: vec4f,
  total: vec4f,
  even: vec4f,
  odd: vec4f,
}

var<workgroup> by_key: array<array<vec4f, LANES>, QUADS>;
var<workgroup> by_row: Rows;

@compute @workgroup_size(LANES)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  let first_row = group.x * QUADS * 4;
  let kv_head = group.y;
  let start = group.z * sweep.keys_per_part;
  let end = min(start + sweep.keys_per_part, sweep.keys);
  let last_position = batch.position + rows_of(first_row, QUADS - 1).w / GROUP;
  if start < end {
    store_newest(end, kv_head, lane);
  }

  var sums: array<Sums, QUADS>;
  for (var quad = 0u; quad < QUADS; quad++) {
    load_queries(rows_of(first_row, quad), kv_head, quad, lane);
    sums[quad] = resume(queries_of(rows_of(first_row, quad), kv_head), group.z, lane);
    if lane == 0 {
      by_row[quad] = sums[quad].highest;
    }
  }
  storageBarrier();
  spread_tile(lane);

  for (var first_key = start; first_key < end && position_of(first_key) <= last_position; first_key += LANES) {
    let key = min(first_key + lane, end - 1);
    let scales = read_scales(slot_of(key), kv_head);
    var scores = score(slot_of(key), kv_head);
    for (var quad = 0u; quad < QUADS; quad++) {
      // The distance to a later key wraps around, to more than any window.
      let distance = batch.position + rows_of(first_row, quad) / GROUP - position_of(key);
      let visible = (distance < vec4u(WINDOW)) & vec4(first_key + lane < end);
      scores[quad] = select(vec4f(2 * NO_SCORE), scores[quad] * scales.x, visible);
      by_key[quad][lane] = scores[quad];
    }
    workgroupBarrier();
    if lane < QUADS {
      var top = by_row[lane];
      for (var i = 0u; i < LANES; i++) {
        top = max(top, by_key[lane][i]);
      }
      by_row[lane] = top;
    }
    workgroupBarrier();

    for (var quad = 0u; quad < QUADS; quad++) {
      let old = sums[quad];
      let decay = exp(old.highest - by_row[quad]);
      let weight = exp(scores[quad] - by_row[quad]);
      by_key[quad][lane] = weight * scales.y;
      sums[quad] = Sums(by_row[quad], old.total * decay + weight, old.even * decay, old.odd * decay);
    }
    workgroupBarrier();

    // Eight keys at a time, which lie in one page, so that their loads are in flight together. Those past the end have
    // no weight.
    for (var eight = 0u; eight < min(LANES, end - first_key); eight += 8) {
      let first_slot = slot_of(first_key + eight);
      for (var i = 0u; i < 8; i++) {
        let value = read_value(first_slot + min(i, end - 1 - first_key - eight), kv_head, lane);
        for (var quad = 0u; quad < QUADS; quad++) {
          let weight = by_key[quad][eight + i];
          sums[quad].even += weight * value.x;
          sums[quad].odd += weight * value.y;
        }
      }
    }
    workgroupBarrier();
  }

  if QUANTIZED && sweep.is_last == 1 {
    unspread(&sums, lane);
  }
  sum_totals(&sums, lane);
  for (var quad = 0u; quad < QUADS; quad++) {
    let query = queries_of(rows_of(first_row, quad), kv_head);
    let own = sums[quad];
    for (var i = 0u; i < 4; i++) {
      if first_row + quad * 4 + i < batch.tokens * GROUP {
        write(query[i], group.z, lane, vec2f(own.even[i], own.odd[i]), own.highest[i], by_row[quad][i]);
      }
    }
  }
}

// Rows past the end repeat the last one.
fn rows_of(first_row: u32, quad: u32) -> vec4u {
  return min(first_row + quad * 4 + vec4u(0, 1, 2, 3), vec4u(batch.tokens * GROUP - 1));
}

// Each row's place among all the heads of all the tokens.
fn queries_of(rows: vec4u, kv_head: u32) -> vec4u {
  return rows / GROUP * HEADS + kv_head * GROUP + rows % GROUP;
}

fn load_queries(rows: vec4u, kv_head: u32, quad: u32, pair: u32) {
  var pairs: mat4x2f;
  for (var i = 0u; i < 4; i++) {
    pairs[i] = qkv[qkv_pair(rows[i] / GROUP, kv_head * GROUP + rows[i] % GROUP, pair)];
  }
  let by_dimension = transpose(pairs);
  tile[pair * 2][quad] = by_dimension[0] * inverseSqrt(HEAD_SIZE);
  tile[pair * 2 + 1][quad] = by_dimension[1] * inverseSqrt(HEAD_SIZE);
}

fn resume(query: vec4u, part: u32, pair: u32) -> Sums {
  var sums = Sums(vec4f(NO_SCORE), vec4f(), vec4f(), vec4f());
  for (var i = 0u; sweep.is_first == 0 && i < 4; i++) {
    let start = partial_start(query[i], part);
    sums.highest[i] = partials[start + PAIRS].x;
    sums.total[i] = select(0, partials[start + PAIRS].y, pair == 0);
    sums.even[i] = partials[start + pair].x;
    sums.odd[i] = partials[start + pair].y;
  }
  return sums;
}

fn score(slot: u32, kv_head: u32) -> Rows {
  var scores: Rows;
  for (var quartet = 0u; quartet < WORDS / 4; quartet++) {
    let packed = keys[key_index(slot, kv_head, quartet)];
    for (var word = 0u; word < 4; word++) {
      let key = unpack(packed[word]);
      let dimension = (quartet * 4 + word) * PER_WORD;
      for (var quad = 0u; quad < QUADS; quad++) {
        for (var i = 0u; i < PER_WORD; i++) {
          scores[quad] += tile[dimension + i][quad] * key[i];
        }
      }
    }
  }
  return scores;
}

// The values were stored spread, so their sum is too.
fn unspread(sums: ptr<function, array<Sums, QUADS>>, lane: u32) {
  for (var quad = 0u; quad < QUADS; quad++) {
    tile[lane * 2][quad] = sums[quad].even;
    tile[lane * 2 + 1][quad] = sums[quad].odd;
  }
  spread_tile(lane);
  for (var quad = 0u; quad < QUADS; quad++) {
    sums[quad].even = tile[lane * 2][quad];
    sums[quad].odd = tile[lane * 2 + 1][quad];
  }
}

// Into `by_row`.
fn sum_totals(sums: ptr<function, array<Sums, QUADS>>, lane: u32) {
  for (var quad = 0u; quad < QUADS; quad++) {
    by_key[quad][lane] = sums[quad].total;
  }
  workgroupBarrier();
  if lane < QUADS {
    var sum = vec4f();
    for (var i = 0u; i < LANES; i++) {
      sum += by_key[lane][i];
    }
    by_row[lane] = sum;
  }
  workgroupBarrier();
}

fn write(query: u32, part: u32, pair: u32, sums: vec2f, highest: f32, total: f32) {
  if sweep.parts == 1 && sweep.is_last == 1 {
    output[query * PAIRS + pair] = sums / total;
    return;
  }
  partials[partial_start(query, part) + pair] = sums;
  if pair == 0 {
    partials[partial_start(query, part) + PAIRS] = vec2f(highest, total);
  }
}
