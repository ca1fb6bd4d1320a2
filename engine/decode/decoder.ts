import { MAX_PREDICTIONS, type Device } from "../device.ts";
import type { Tokenizer } from "../text/tokenizer.ts";
import { toBytes } from "../text/vocabulary.ts";
import { Acceptance } from "./acceptance.ts";
import { BatchCost } from "./batch-cost.ts";
import { AWAITED, ChunkSize, paceAhead } from "./chunk-size.ts";
import { Constraint } from "./constraint.ts";
import { Drafter } from "./drafter.ts";
import { heal, type HealedPrompt } from "./healing.ts";
import type { Finish, Job, Output, Result, Usage } from "./job.ts";
import { PrefixCache, type Sequence } from "./prefix-cache.ts";
import { PromptIndex } from "./prompt-index.ts";
import { Runner, type TimedDevice } from "./runner.ts";
import { Scheduler } from "./scheduler.ts";
import { speculate } from "./speculate.ts";
import { LONGEST_MATCH } from "./text-index.ts";
import { TokenTable } from "./token-table.ts";
import { Transcript } from "./transcript.ts";

/** Turns prompts into text on one device. */
export class Decoder {
  private readonly acceptance = new Acceptance();
  private readonly cost = new BatchCost();
  private readonly cache: PrefixCache;
  private readonly table: TokenTable;
  /** One for each sequence. */
  private readonly indexes: PromptIndex[];
  private readonly awaited: TimedDevice;
  private readonly ahead: TimedDevice;

  constructor(
    private readonly device: Device,
    tokenizer: Tokenizer,
    now: () => number = () => performance.now(),
    private readonly scheduler: Scheduler = new Scheduler(),
  ) {
    const { sequences } = device.options;
    this.cache = new PrefixCache(sequences);
    this.table = new TokenTable(tokenizer);
    this.indexes = Array.from({ length: sequences }, () => new PromptIndex(this.table));
    this.awaited = { device, now, cost: this.cost, chunk: new ChunkSize(AWAITED, device.maxBatch) };
    this.ahead = { ...this.awaited, chunk: new ChunkSize(paceAhead(device), device.maxBatch) };
  }

  /** Rejects at the next step once `job.signal` aborts. What was computed until then stays cached. */
  async generate(job: Job): Promise<Result> {
    const healed = job.heal ? heal(this.table, job.prompt) : { tokens: job.prompt, owed: "" };
    const { tokens } = healed;
    const { context } = this.device.options;
    if (tokens.length === 0) throw new Error("The prompt is empty. Give the model some text to continue.");
    if (tokens.length > context) {
      throw new Error(
        `The prompt has ${tokens.length} tokens, and the context ${context}. Shorten it or raise the context.`,
      );
    }

    return this.scheduler.run(job.priority, async (turn) => {
      job.signal.throwIfAborted();
      const purpose = job.ahead ? "ahead" : job.priority === "interactive" ? "typing" : "other";
      const { sequence, shared } = this.cache.take(tokens, purpose);
      try {
        const runner = new Runner(job.ahead ? this.ahead : this.awaited, sequence, job, turn);
        // To predict, the last token must run again, for its logits.
        const cached = job.maxTokens > 0 ? Math.min(shared, tokens.length - 1) : shared;
        const finish = cached < tokens.length ? await this.run(job, healed, runner, sequence, shared, cached) : "limit";
        return { finish, ...usage(tokens, cached, runner) };
      } finally {
        this.cache.giveBack(sequence);
      }
    });
  }

  private async run(
    job: Job,
    { tokens, owed }: HealedPrompt,
    runner: Runner,
    sequence: Sequence,
    shared: number,
    cached: number,
  ): Promise<Finish> {
    const { table, cost } = this;
    const held = shared === tokens.length ? sequence.tokens.slice(shared, shared + MAX_PREDICTIONS) : [];
    sequence.tokens.length = cached;
    // Also for a job that only fills the cache, so that the request which follows finds the prompt indexed.
    const drafter = this.drafterFor(job, sequence, held);
    const pending = await runner.prefill(tokens.slice(cached));
    if (job.maxTokens <= 0) return runner.append(pending).then(() => "limit");

    // The last token of the output is never run, so it needs no position.
    const room = Math.min(job.maxTokens, this.device.options.context - tokens.length + 1);
    const onOutput = (output: Output): void => job.onOutput(output, usage(tokens, cached, runner));
    const transcript = new Transcript(table, { ...job, onOutput }, owed.length, room);
    return speculate({ table, runner, transcript, cost, drafter }, pending, Constraint.of(table, owed, job.names));
  }

  private drafterFor(
    { drafting, prompt, oneLine = false }: Job,
    sequence: Sequence,
    held: number[],
  ): Drafter | undefined {
    if (!drafting) return undefined;
    const before = toBytes(drafting.before.slice(-LONGEST_MATCH));
    const sources = { drafts: drafting.drafts, prompt: this.indexes[sequence.index]!.of(prompt), before, held };
    return new Drafter(this.table, this.acceptance, sources, oneLine);
  }
}

function usage(prompt: readonly number[], cached: number, { steps }: Runner): Usage {
  return { promptTokens: prompt.length, computedTokens: prompt.length - cached, steps };
}
