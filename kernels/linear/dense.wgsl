// The tasks of an ordinary linear layer: every token meets every row of the part.

fn find_task(first_token: u32, choice: u32) -> Task {
  return Task(0, ROWS, FIRST_ROW, first_token, batch.tokens - first_token);
}

fn input_row(task: Task, token: u32) -> u32 {
  return batch.input_start + task.first_token + token;
}

fn output_row(task: Task, token: u32) -> u32 {
  return task.first_token + token;
}
