// Up to TOKENS tokens, reading each weight once. A team of 16 lanes streams two rows as mat-vec would, and holds the
// decoded spans in registers while the tokens pass by, a few at a time, through workgroup memory.

const TEAM = 16;
const TEAMS = 8;
// Each team loads one token of a round for all the others.
const ROUND = min(TOKENS, TEAMS);
const ROUNDS = TOKENS / ROUND;

// Holds inputs as [token][quarter of a span][member], and at the end partial sums as [two tokens][lane].
var<workgroup> tile: array<vec4f, ROUND * 4 * TEAM>;
var<workgroup> member_squares: array<f32, TEAM * TEAMS>;

@compute @workgroup_size(TEAM * TEAMS)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  let task = find_task(group.y * TOKENS, group.z);
  if is_idle(task, group.x * TEAMS * 2) {
    return;
  }

  let team = lane / TEAM;
  let member = lane % TEAM;
  let row = (group.x * TEAMS + team) * 2;
  var sums: array<array<vec2f, ROUND>, ROUNDS>;
  var squares: array<f32, ROUNDS>;

  for (var first_span = 0u; first_span < SPANS; first_span += TEAM) {
    let span = first_span + member;
    let even = read_weights(task.first_row + row, min(span, SPANS - 1));
    let odd = read_weights(task.first_row + row + 1, min(span, SPANS - 1));
    for (var round = 0u; round < ROUNDS; round++) {
      if round * ROUND < task.tokens {
        if team < ROUND {
          let x = read_input(find_input(task, round * ROUND + team), span);
          squares[round] += x.squares;
          for (var quarter = 0u; quarter < 4; quarter++) {
            tile[(team * 4 + quarter) * TEAM + member] = x.values[quarter];
          }
        }
        workgroupBarrier();
        for (var token = 0u; token < ROUND; token++) {
          let at = token * 4 * TEAM + member;
          let x = mat4x4f(tile[at], tile[at + TEAM], tile[at + 2 * TEAM], tile[at + 3 * TEAM]);
          sums[round][token] += vec2f(dot16(even, x), dot16(odd, x));
        }
        workgroupBarrier();
      }
    }
  }

  for (var round = 0u; round < ROUNDS; round++) {
    if round * ROUND < task.tokens {
      for (var pair = 0u; pair < ROUND / 2; pair++) {
        tile[pair * TEAM * TEAMS + lane] = vec4f(sums[round][pair * 2], sums[round][pair * 2 + 1]);
      }
      member_squares[lane] = squares[round];
      workgroupBarrier();
      if member < ROUND {
        emit_team_total(task, round * ROUND, member, team, row);
      }
      workgroupBarrier();
    }
  }
}

fn emit_team_total(task: Task, first_token: u32, token: u32, team: u32, row: u32) {
  var two_tokens = vec4f();
  var squares = 0.0;
  for (var member = 0u; member < TEAM; member++) {
    two_tokens += tile[(token / 2 * TEAMS + team) * TEAM + member];
    squares += member_squares[token * TEAM + member];
  }
  emit(task, first_token + token, row, select(two_tokens.xy, two_tokens.zw, token % 2 == 1), squares);
}
