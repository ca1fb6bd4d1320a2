enable subgroups;

// Sums over a workgroup with one barrier, whatever the size of its subgroups (at least 4).

struct Lane {
  @builtin(local_invocation_index) index: u32,
  @builtin(subgroup_id) subgroup: u32,
  @builtin(num_subgroups) subgroups: u32,
}

var<workgroup> partials: array<Sums, LANES / 4>;

fn workgroup_sum(lane: Lane, own: Sums) -> Sums {
  let partial = Sums(subgroupAdd(own.rows), subgroupAdd(own.squares));
  if subgroupElect() {
    partials[lane.subgroup] = partial;
  }
  workgroupBarrier();
  var total = Sums();
  for (var i = 0u; i < lane.subgroups; i++) {
    total.rows += partials[i].rows;
    total.squares += partials[i].squares;
  }
  return total;
}
