// What the convolution and the scan share. Both run over the replayed tokens and then the batch's.

// Mirrors `Transition` in mixer.ts.
struct Transition {
  source: u32,
  destination: u32,
  replayed: u32,
  settled: u32,
}

// The source of a sequence's first step, which is all zeros.
const NO_SLOT = 0xffffffff;
// A token's projection is z, then the channels (x, B and C), then dt.
const CHANNELS = INNER + 2 * GROUPS * STATE_SIZE;
const PROJECTED = INNER + CHANNELS + HEADS;

@group(0) @binding(1) var<uniform> transition: Transition;
@group(0) @binding(2) var<storage> projected: array<f32>;
