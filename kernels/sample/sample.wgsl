// Picks one token from each row of logits. Adding Gumbel noise to the logits and taking the highest is an exact draw
// from their softmax, so sampling and greedy decoding are the same single pass.

const LANES = 256;

struct Settings {
  temperature: f32,
  seed: u32,
  masked: u32,
}

struct Candidate {
  score: f32,
  token: u32,
}

@group(0) @binding(1) var<uniform> settings: Settings;
@group(0) @binding(2) var<storage> logits: array<f32>;
@group(0) @binding(3) var<storage> mask: array<u32>;
@group(0) @binding(4) var<storage, read_write> chosen: array<u32>;

var<workgroup> finalists: array<Candidate, LANES>;

@compute @workgroup_size(LANES)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  let row = group.x;
  let stream = scramble(settings.seed ^ scramble(batch.position + row));
  // If no logit is a number, the result is VOCABULARY, which is no token.
  var best = Candidate(-3e38, VOCABULARY);
  for (var token = lane; token < VOCABULARY; token += LANES) {
    var score = logits[row * VOCABULARY + token];
    if settings.temperature > 0 {
      score += settings.temperature * gumbel(scramble(stream ^ scramble(token)));
    }
    if score > best.score && (settings.masked == 0 || ((mask[token / 32] >> (token % 32)) & 1) == 1) {
      best = Candidate(score, token);
    }
  }

  for (var width = u32(LANES / 2); width > 0; width /= 2) {
    finalists[lane] = best;
    workgroupBarrier();
    let rival = finalists[lane ^ width];
    if rival.score > best.score || (rival.score == best.score && rival.token < best.token) {
      best = rival;
    }
    workgroupBarrier();
  }
  if lane == 0 {
    chosen[row] = best.token;
  }
}

// MurmurHash3's finalizer.
fn scramble(value: u32) -> u32 {
  var bits = (value ^ (value >> 16)) * 0x85ebca6b;
  bits = (bits ^ (bits >> 13)) * 0xc2b2ae35;
  return bits ^ (bits >> 16);
}

// WGSL's `log` is coarse near 1, and may even return zero there.
fn gumbel(bits: u32) -> f32 {
  let uniform_draw = (f32(bits >> 9) + 0.5) / 0x800000;
  return -log(max(-log(uniform_draw), 1 - uniform_draw));
}
