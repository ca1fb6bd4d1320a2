// One workgroup picks each token's best experts from the router's logits, and groups the picks by expert.

const LANES = 128;

@group(0) @binding(1) var<storage> logits: array<f32>;
@group(0) @binding(2) var<storage, read_write> routes: Routes;
@group(0) @binding(3) var<storage, read_write> shares: array<f32>;

var<workgroup> counts: array<atomic<u32>, EXPERTS>;

@compute @workgroup_size(LANES)
fn main(@builtin(local_invocation_index) lane: u32) {
  for (var expert = lane; expert < EXPERTS; expert += LANES) {
    atomicStore(&counts[expert], 0);
  }
  workgroupBarrier();
  for (var token = lane; token < batch.tokens; token += LANES) {
    route(token);
  }
  workgroupBarrier();

  if lane == 0 {
    var used = 0u;
    for (var expert = 0u; expert < EXPERTS; expert++) {
      let tokens = atomicLoad(&counts[expert]);
      let unused = expert - used;
      routes.chosen[select(EXPERTS - 1 - unused, used, tokens > 0)] = Chosen(expert, tokens);
      used += u32(tokens > 0);
    }
  }
}

// The shares are a softmax over the picked experts alone.
fn route(token: u32) {
  var taken: array<bool, EXPERTS>;
  var scores: array<f32, PICKS>;
  var total = 0.0;
  for (var rank = 0u; rank < PICKS; rank++) {
    // Whatever the logits, even NaN, this ends on an expert that is not yet taken.
    var best = u32(EXPERTS);
    for (var expert = 0u; expert < EXPERTS; expert++) {
      let logit = logits[token * EXPERTS + expert];
      if !taken[expert] && (best == EXPERTS || logit > scores[rank]) {
        best = expert;
        scores[rank] = logit;
      }
    }
    taken[best] = true;
    total += exp(scores[rank] - scores[0]);
    routes.picks[best * MAX_TOKENS + atomicAdd(&counts[best], 1)] = token * PICKS + rank;
  }
  for (var rank = 0u; rank < PICKS; rank++) {
    shares[token * PICKS + rank] = exp(scores[rank] - scores[0]) / total;
  }
}
