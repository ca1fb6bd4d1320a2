import { MAX_PREDICTIONS } from "../device.ts";
import type { BatchCost } from "./batch-cost.ts";
import type { Constraint } from "./constraint.ts";
import type { Drafter } from "./drafter.ts";
import type { Finish } from "./job.ts";
import type { Runner } from "./runner.ts";
import type { TokenTable } from "./token-table.ts";
import type { Transcript } from "./transcript.ts";

export interface Decoding {
  table: TokenTable;
  runner: Runner;
  transcript: Transcript;
  cost: BatchCost;
  drafter?: Drafter;
}

/**
 * Decodes from `pending`, the last tokens of the prompt. Each step runs a draft behind them and predicts at every
 * position. A prediction counts only if the draft was right up to it, so the output is what single steps would give.
 */
export async function speculate(
  { table, runner, transcript, cost, drafter }: Decoding,
  pending: readonly number[],
  constraint: Constraint,
): Promise<Finish> {
  for (;;) {
    // A step that catches up takes no draft, or the next might have to catch up further.
    const lost = runner.rewind();
    pending = [...lost, ...pending];
    const room = lost.length > 0 ? 0 : runner.chunkSize - pending.length;
    const limit = Math.min(transcript.room - 1, MAX_PREDICTIONS - 1, room);
    const guesses = drafter?.guess(constraint, transcript.owed, limit) ?? [];
    const draft = guesses.slice(
      0,
      cost.draftLength(
        pending.length,
        guesses.map(({ chance }) => chance),
      ),
    );
    const masks = [{ constraint }, ...draft].flatMap((each) => each.constraint.mask() ?? []);
    const predictions = await runner.predict(
      pending,
      draft.map(({ token }) => token),
      masks,
    );

    for (const [i, prediction] of predictions.entries()) {
      const { token } = prediction;
      const fresh = transcript.write(prediction);
      // The first guess that was not run is judged too, which is how a source that is out of favour comes back.
      drafter?.advance(token, fresh, guesses[i]);
      if (transcript.finish) return transcript.finish;

      constraint = constraint.after(table.bytes(token) ?? "")!;
      pending = [token];
      if (token !== draft[i]?.token) break;
      runner.accept(token);
    }
  }
}
