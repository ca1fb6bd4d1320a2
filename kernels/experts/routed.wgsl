// The tasks of a linear layer whose matrix stacks the experts, WIDTH rows each: a token meets only the rows of those
// that it picked. Results have a row for each pick.

@group(0) @binding(9) var<storage> routes: Routes;

fn find_task(first_token: u32, choice: u32) -> Task {
  let chosen = routes.chosen[choice];
  let expert_start = chosen.expert * WIDTH;
  // This part may hold all of the expert, some of it or none.
  let start = clamp(expert_start, FIRST_ROW, FIRST_ROW + ROWS);
  let end = clamp(expert_start + WIDTH, FIRST_ROW, FIRST_ROW + ROWS);
  let tokens = max(chosen.tokens, first_token) - first_token;
  return Task(start - FIRST_ROW, end - start, start - expert_start, chosen.expert * MAX_TOKENS + first_token, tokens);
}

fn input_row(task: Task, token: u32) -> u32 {
  return output_row(task, token) / PICKS_PER_INPUT;
}

fn output_row(task: Task, token: u32) -> u32 {
  return routes.picks[task.first_token + token];
}
