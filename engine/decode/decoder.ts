import type { Device, Sampling } from "../device.ts";
import type { Tokenizer } from "../text/tokenizer.ts";
import { ChunkSize } from "./chunk-size.ts";
import { Healer } from "./healing.ts";
import { PrefixCache, type Sequence } from "./prefix-cache.ts";
import { Scheduler, type Priority, type Turn } from "./scheduler.ts";

export interface Job {
  prompt: readonly number[];
  maxTokens: number;
  priority: Priority;
  /** Whether the prompt may end in the middle of a token. */
  heal: boolean;
  sampling?: Omit<Sampling, "allowed">;
  signal: AbortSignal;
  onOutput(output: Output): void;
}

/** One generated token. */
export interface Output {
  id: number;
  /** Empty while the token repeats healed text or holds only part of a character. */
  text: string;
}

export interface Usage {
  promptTokens: number;
  /** The prompt tokens that were not in the cache. */
  computedTokens: number;
}

export type Finish = "end" | "limit";

/** Turns prompts into text on one device. */
export class Decoder {
  private readonly scheduler = new Scheduler();
  private readonly cache: PrefixCache;
  private readonly chunk: ChunkSize;
  private readonly healer: Healer;

  constructor(
    private readonly device: Device,
    private readonly tokenizer: Tokenizer,
  ) {
    this.cache = new PrefixCache(device.options.sequences);
    this.chunk = new ChunkSize(device.maxBatch);
    this.healer = new Healer(tokenizer);
  }

  /** Rejects at the next step once `job.signal` aborts. What was computed until then stays cached. */
  async generate(job: Job, onStart: (usage: Usage) => void = () => {}): Promise<Finish> {
    const { tokens, owed } = job.heal ? this.healer.heal(job.prompt) : { tokens: job.prompt, owed: "" };
    const { context } = this.device.options;
    if (tokens.length === 0) throw new Error("The prompt is empty. Give the model some text to continue.");
    if (tokens.length > context) {
      throw new Error(
        `The prompt has ${tokens.length} tokens, and the context ${context}. Shorten it or raise the context.`,
      );
    }

    return this.scheduler.run(job.priority, async (turn) => {
      job.signal.throwIfAborted();
      const sequence = this.cache.take(tokens);
      try {
        onStart({ promptTokens: tokens.length, computedTokens: tokens.length - sequence.tokens.length });
        return await this.decode(job, turn, sequence, tokens.slice(sequence.tokens.length), owed);
      } finally {
        this.cache.giveBack(sequence);
      }
    });
  }

  private async decode(job: Job, turn: Turn, sequence: Sequence, pending: number[], owed: string): Promise<Finish> {
    const utf8 = new TextDecoder("utf-8", { ignoreBOM: true });
    for (let count = 0; count < job.maxTokens; count++) {
      if (sequence.tokens.length + pending.length > this.device.options.context) break;
      const sampling = { ...job.sampling, allowed: owed ? this.healer.allowed(owed) : undefined };
      const id = await this.predict(sequence, pending, sampling, turn, job.signal);
      const bytes = this.tokenizer.bytes(id);
      if (bytes === undefined) return "end";

      job.onOutput({ id, text: utf8.decode(Buffer.from(bytes.slice(owed.length), "latin1"), { stream: true }) });
      owed = owed.slice(bytes.length);
      pending = [id];
    }
    return "limit";
  }

  /** Appends `pending` to the sequence, chunk by chunk, and gives the token that follows. */
  private async predict(
    sequence: Sequence,
    pending: number[],
    sampling: Sampling,
    turn: Turn,
    signal: AbortSignal,
  ): Promise<number> {
    for (;;) {
      const tokens = pending.splice(0, this.chunk.tokens);
      const predictions = pending.length === 0 ? 1 : 0;
      const step = { sequence: sequence.index, position: sequence.tokens.length, tokens, predictions, sampling };
      const [next] = await turn(async () => {
        signal.throwIfAborted();
        const started = performance.now();
        const predicted = await this.device.run(step);
        this.chunk.record(tokens.length, performance.now() - started);
        return predicted;
      });
      sequence.tokens.push(...tokens);
      if (pending.length === 0) return next!;
    }
  }
}
