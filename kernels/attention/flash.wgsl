// Causal attention with an online softmax. A workgroup takes one KV head, a range of its keys, and a tile of the
// queries that share it, so a key or value is read once for all the heads of its group. A row of the tile is one head
// of one token, and the four components of a vec4f are always four rows.
//
// Lanes change roles within each step: one for each key to score, then one for each pair of dimensions to sum.

const LANES = PAIRS;

@group(0) @binding(4) var<storage> queries: array<vec2f>;
@group(0) @binding(5) var<storage> keys: array<vec4u>;
@group(0) @binding(6) var<storage> values: array<u32>;

alias Rows = array<vec4f, QUADS>;

var<workgroup> query_tile: array<Rows, HEAD_SIZE>;
var<workgroup> by_key: array<array<vec4f, LANES>, QUADS>;
var<workgroup> by_row: Rows;

@compute @workgroup_size(LANES)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  let first_row = group.x * QUADS * 4;
  let kv_head = group.y;
  let start = group.z * split.keys;
  let end = min(start + split.keys, batch.position + rows_of(first_row, QUADS - 1).w / GROUP + 1);

  var highest: Rows;
  var total: Rows;
  var even: Rows;
  var odd: Rows;
  for (var quad = 0u; quad < QUADS; quad++) {
    load_queries(queries_of(rows_of(first_row, quad), kv_head), quad, lane);
    highest[quad] = vec4f(NO_SCORE);
  }
  if lane < QUADS {
    by_row[lane] = vec4f(NO_SCORE);
  }
  workgroupBarrier();

  for (var first_key = start; first_key < end; first_key += LANES) {
    let key = first_key + lane;
    var scores = score(batch.cache_start + min(key, end - 1), kv_head);
    for (var quad = 0u; quad < QUADS; quad++) {
      let visible = vec4u(key) <= batch.position + rows_of(first_row, quad) / GROUP;
      scores[quad] = select(vec4f(2 * NO_SCORE), scores[quad], visible);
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
      let decay = exp(highest[quad] - by_row[quad]);
      highest[quad] = by_row[quad];
      let weight = exp(scores[quad] - highest[quad]);
      by_key[quad][lane] = weight;
      total[quad] = total[quad] * decay + weight;
      even[quad] *= decay;
      odd[quad] *= decay;
    }
    workgroupBarrier();

    // Eight keys at a time, so that their loads are in flight together. Those past the end have no weight.
    for (var eight = 0u; eight < min(LANES, end - first_key); eight += 8) {
      for (var i = 0u; i < 8; i++) {
        let slot = batch.cache_start + min(first_key + eight + i, end - 1);
        let value = unpack2x16float(values[value_pair(slot, kv_head, lane)]);
        for (var quad = 0u; quad < QUADS; quad++) {
          let weight = by_key[quad][eight + i];
          even[quad] += weight * value.x;
          odd[quad] += weight * value.y;
        }
      }
    }
    workgroupBarrier();
  }

  total = sum_over_lanes(total, lane);
  for (var quad = 0u; quad < QUADS; quad++) {
    let query = queries_of(rows_of(first_row, quad), kv_head);
    for (var i = 0u; i < 4; i++) {
      if first_row + quad * 4 + i < batch.tokens * GROUP {
        write(query[i], group.z, lane, vec2f(even[quad][i], odd[quad][i]), highest[quad][i], total[quad][i]);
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

fn load_queries(query: vec4u, quad: u32, pair: u32) {
  let at = query * PAIRS + pair;
  let by_dimension = transpose(mat4x2f(queries[at.x], queries[at.y], queries[at.z], queries[at.w]));
  query_tile[pair * 2][quad] = by_dimension[0] * inverseSqrt(HEAD_SIZE);
  query_tile[pair * 2 + 1][quad] = by_dimension[1] * inverseSqrt(HEAD_SIZE);
}

fn score(slot: u32, kv_head: u32) -> Rows {
  var scores: Rows;
  for (var octet = 0u; octet < HEAD_SIZE / 8; octet++) {
    let packed = keys[key_octet(slot, kv_head, octet)];
    for (var word = 0u; word < 4; word++) {
      let key = unpack2x16float(packed[word]);
      let dimension = octet * 8 + word * 2;
      for (var quad = 0u; quad < QUADS; quad++) {
        scores[quad] += query_tile[dimension][quad] * key.x;
        scores[quad] += query_tile[dimension + 1][quad] * key.y;
      }
    }
  }
  return scores;
}

fn sum_over_lanes(own: Rows, lane: u32) -> Rows {
  for (var quad = 0u; quad < QUADS; quad++) {
    by_key[quad][lane] = own[quad];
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
  return by_row;
}

fn write(query: u32, part: u32, pair: u32, sums: vec2f, highest: f32, total: f32) {
  if split.count == 1 {
    output[query * PAIRS + pair] = sums / total;
    return;
  }
  partials[partial_start(query, part) + pair] = sums;
  if pair == 0 {
    partials[partial_start(query, part) + PAIRS] = vec2f(highest, total);
  }
}
