// Who goes where. A pick is one token's choice of one expert, and its number is `token * PICKS + rank`.

struct Chosen {
  expert: u32,
  tokens: u32,
}

struct Routes {
  // The experts that have tokens come first, so that a small batch needs only a few workgroups along z.
  chosen: array<Chosen, EXPERTS>,
  // For each expert, room for MAX_TOKENS picks.
  picks: array<u32>,
}
