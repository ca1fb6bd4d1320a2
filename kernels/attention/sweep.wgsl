// One pass over the pages that a sequence has in one slab. Mirrors `writeSweep` in sweep.ts.
struct Sweep {
  // The keys are shared out between this many workgroups, each of which leaves a partial result.
  parts: u32,
  keys_per_part: u32,
  keys: u32,
  // A sweep goes on from the partial results of the one before.
  is_first: u32,
  is_last: u32,
  // In the order of their positions. Only the last may be partly filled.
  pages: array<Page>,
}

struct Page {
  first_slot: u32,
  first_position: u32,
}

@group(0) @binding(1) var<storage> sweep: Sweep;
@group(0) @binding(2) var<storage, read_write> partials: array<vec2f>;
@group(0) @binding(3) var<storage, read_write> output: array<vec2f>;

fn slot_of(key: u32) -> u32 {
  return sweep.pages[key / PAGE].first_slot + key % PAGE;
}

fn position_of(key: u32) -> u32 {
  return sweep.pages[key / PAGE].first_position + key % PAGE;
}

// A partial result is a head's unnormalized output, followed by its highest score and its sum of weights.
fn partial_start(query: u32, part: u32) -> u32 {
  return (query * sweep.parts + part) * (PAIRS + 1);
}

// Below every real score. WGSL has no infinity.
const NO_SCORE = -1e20;
