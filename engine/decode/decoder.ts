import { MAX_PREDICTIONS, type Device } from "../device.ts";
import type { Tokenizer } from "../text/tokenizer.ts";
import { toBytes } from "../text/vocabulary.ts";
import { Acceptance } from "./acceptance.ts";
import { BatchCost } from "./batch-cost.ts";
import { AWAITED, ChunkSize, paceAhead } from "./chunk-size.ts";
import { Constraint } from "./constraint.ts";
import { Conversations } from "./conversations.ts";
import { Drafter } from "./drafter.ts";
import { heal, type HealedPrompt } from "./healing.ts";
import type { Job, Output, Result, Usage } from "./job.ts";
import { PrefixCache, sharedLength, type Sequence } from "./prefix-cache.ts";
import { PromptIndex } from "./prompt-index.ts";
import { Runner, type TimedDevice } from "./runner.ts";
import type { SavedCaches } from "./saved/saved-caches.ts";
import { Scheduler, type Turn } from "./scheduler.ts";
import { speculate } from "./speculate.ts";
import { LONGEST_MATCH } from "./text-index.ts";
import { TokenTable } from "./token-table.ts";
import { Transcript } from "./transcript.ts";

export interface DecoderSetup {
  /** In milliseconds. */
  now?: () => number;
  /** Models that share a processor share one. */
  scheduler?: Scheduler;
  /** Without it, conversations are kept in memory alone. */
  saved?: SavedCaches;
}

/** Turns prompts into text on one device. */
export class Decoder {
  private readonly scheduler: Scheduler;
  private readonly acceptance = new Acceptance();
  private readonly conversationCost = new BatchCost();
  private readonly cache: PrefixCache;
  private readonly conversations?: Conversations;
  private readonly table: TokenTable;
  /** One for each sequence. */
  private readonly indexes: PromptIndex[];
  private readonly awaited: TimedDevice;
  private readonly ahead: TimedDevice;

  constructor(
    private readonly device: Device,
    tokenizer: Tokenizer,
    { now = () => performance.now(), scheduler = new Scheduler(), saved }: DecoderSetup = {},
  ) {
    const { sequences } = device.options;
    const cache = (this.cache = new PrefixCache(device));
    this.scheduler = scheduler;
    this.conversations = saved && new Conversations(device, cache, saved);
    this.table = new TokenTable(tokenizer);
    this.indexes = Array.from({ length: sequences }, () => new PromptIndex(this.table));
    this.awaited = { device, cache, now, cost: new BatchCost(), chunk: new ChunkSize(AWAITED, device.maxBatch) };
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

    const purpose = job.ahead ? "ahead" : job.priority === "interactive" ? "typing" : "other";
    const conversations = purpose === "other" ? this.conversations : undefined;
    // To predict, the last token must run again, for its logits.
    const reusable = job.maxTokens > 0 ? tokens.length - 1 : tokens.length;
    const work = (): Promise<Result> =>
      this.scheduler.run(job.priority, async (turn) => {
        job.signal.throwIfAborted();
        const sequence = await turn(() => this.cache.take(tokens, reusable, purpose));
        try {
          await conversations?.restore(sequence, tokens, turn);
          return await this.run(job, healed, sequence, reusable, turn);
        } finally {
          this.cache.giveBack(sequence, conversations !== undefined && !job.isOneOff, job.conversation);
        }
      });
    return conversations ? conversations.around(tokens, job, work) : work();
  }

  /** Saves the conversations that are not yet saved. Call it before the device goes. */
  async flush(): Promise<void> {
    await this.conversations?.saveAll();
  }

  /** From when this resolves, nothing more of `conversation` is saved. */
  async forget(conversation: string): Promise<void> {
    await this.conversations?.forget(conversation);
  }

  private async run(
    job: Job,
    { tokens, owed }: HealedPrompt,
    sequence: Sequence,
    reusable: number,
    turn: Turn,
  ): Promise<Result> {
    const { device, table } = this;
    const timed = this.timedFor(job);
    const shared = sharedLength(sequence.tokens, tokens);
    const cached = device.resumePoint(sequence.index, Math.min(shared, reusable));
    const runner = new Runner(timed, sequence, job, turn);
    const usage = (): Usage => ({
      promptTokens: tokens.length,
      computedTokens: tokens.length - cached,
      steps: runner.steps,
    });
    if (cached === tokens.length) return { finish: "limit", ...usage() };

    const held = shared === tokens.length ? sequence.tokens.slice(shared, shared + MAX_PREDICTIONS) : [];
    sequence.tokens.length = cached;
    // Also for a job that only fills the cache, so that the request which follows finds the prompt indexed.
    const drafter = this.drafterFor(job, sequence, held);
    const pending = await runner.prefill(tokens.slice(cached));
    if (job.maxTokens <= 0) return runner.endPrompt(pending).then(() => ({ finish: "limit", ...usage() }));

    // The last token of the output is never run, so it needs no position.
    const room = Math.min(job.maxTokens, device.options.context - tokens.length + 1);
    const onOutput = (output: Output): void => job.onOutput(output, usage());
    const transcript = new Transcript(table, { ...job, onOutput }, owed.length, room);
    const constraint = Constraint.of(table, owed, job.names);
    const finish = await speculate({ table, runner, transcript, cost: timed.cost, drafter }, pending, constraint);
    return { finish, ...usage() };
  }

  private timedFor({ ahead, priority }: Job): TimedDevice {
    if (ahead) return this.ahead;
    if (priority === "interactive") return this.awaited;
    // A token deep in a conversation costs many times more, so no other job's steps say how long these may be.
    return { ...this.awaited, cost: this.conversationCost, chunk: new ChunkSize(AWAITED, this.device.maxBatch) };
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
