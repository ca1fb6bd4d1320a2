// Picks one token from each row of logits. Adding Gumbel noise to the logits and taking the highest is an exact draw
// from their softmax, so sampling and greedy decoding are the same single pass. That pass also keeps the two highest
// logits and the softmax's denominator, for the token's probability and its runner-up.

const LANES = 256;
const MASK_WORDS = (VOCABULARY + 31) / 32;

struct Settings {
  temperature: f32,
  seed: u32,
  // The first rows each have a mask of their own, and the rest have none.
  masked_rows: u32,
}

struct Candidate {
  score: f32,
  token: u32,
}

// What is known of a set of allowed tokens.
struct Summary {
  drawn: Candidate,
  first: Candidate,
  second: Candidate,
  // The sum of exp(logit - first.score).
  total: f32,
}

struct Choice {
  token: u32,
  probability: f32,
}

// VOCABULARY is no token. It is the result if no logit is a number, and the runner-up if only one token is allowed.
const NONE = Candidate(-1e38, VOCABULARY);

@group(0) @binding(1) var<uniform> settings: Settings;
@group(0) @binding(2) var<storage> logits: array<f32>;
@group(0) @binding(3) var<storage> masks: array<u32>;
@group(0) @binding(4) var<storage, read_write> chosen: array<array<Choice, 2>>;

var<workgroup> summaries: array<Summary, LANES>;

@compute @workgroup_size(LANES)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  let row = group.x;
  let stream = scramble(settings.seed ^ scramble(batch.position + row));
  var seen = Summary(NONE, NONE, NONE, 0);
  for (var token = lane; token < VOCABULARY; token += LANES) {
    let logit = logits[row * VOCABULARY + token];
    var score = logit;
    if settings.temperature > 0 {
      score += settings.temperature * gumbel(scramble(stream ^ scramble(token)));
    }
    let allowed = row >= settings.masked_rows || ((masks[row * MASK_WORDS + token / 32] >> (token % 32)) & 1) == 1;
    if allowed && logit > NONE.score {
      seen = merge(seen, Summary(Candidate(score, token), Candidate(logit, token), NONE, 1));
    }
  }

  for (var width = u32(LANES / 2); width > 0; width /= 2) {
    summaries[lane] = seen;
    workgroupBarrier();
    seen = merge(seen, summaries[lane ^ width]);
    workgroupBarrier();
  }
  if lane == 0 {
    let drawn = Candidate(logits[row * VOCABULARY + min(seen.drawn.token, VOCABULARY - 1)], seen.drawn.token);
    let runner_up = either(drawn.token == seen.first.token, seen.second, seen.first);
    chosen[row] = array(choice(drawn, seen), choice(runner_up, seen));
  }
}

fn merge(a: Summary, b: Summary) -> Summary {
  let a_leads = beats(a.first, b.first);
  let second = better(either(a_leads, a.second, b.second), either(a_leads, b.first, a.first));
  let shrink = exp(-abs(a.first.score - b.first.score));
  let total = select(a.total * shrink + b.total, a.total + b.total * shrink, a_leads);
  return Summary(better(a.drawn, b.drawn), either(a_leads, a.first, b.first), second, total);
}

fn choice(candidate: Candidate, all: Summary) -> Choice {
  return Choice(candidate.token, exp(candidate.score - all.first.score) / all.total);
}

fn beats(a: Candidate, b: Candidate) -> bool {
  return a.score > b.score || (a.score == b.score && a.token < b.token);
}

fn better(a: Candidate, b: Candidate) -> Candidate {
  return either(beats(a, b), a, b);
}

// `select` takes no structures.
fn either(take_a: bool, a: Candidate, b: Candidate) -> Candidate {
  return Candidate(select(b.score, a.score, take_a), select(b.token, a.token, take_a));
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
