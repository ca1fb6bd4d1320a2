// Stores one head of one of the batch's tokens. Those of them that belong in this slab are the sweep's last keys.

@compute @workgroup_size(PAIRS)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  store(sweep.keys - 1 - group.x, group.y, lane);
}
