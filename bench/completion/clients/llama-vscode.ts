import { setTimeout as sleep } from "node:timers/promises";
import { splitLine, type Cursor } from "../../../extension/completion/cursor.ts";
import type { Random } from "../../seeded/random.ts";
import { indentationOf } from "../repository.ts";
import { silence, type Answer, type Client } from "./client.ts";
import type { LlamaServer, Reply } from "./llama-server.ts";
import { linesBetween, Ring } from "./llama-vscode-ring.ts";

/** Those of llama-server's `--fim-qwen-*-default` presets. */
export const LLAMA_VSCODE_FLAGS = ["-b", "1024", "-ub", "1024", "--ctx-size", "0", "--cache-reuse", "256"];
const SAMPLING = { n_predict: 128, n_cmpl: 3, top_k: 40, top_p: 0.99, samplers: ["top_k", "top_p", "infill"] };
const LINES = { above: 256, below: 64 };
const LONGEST_LINE_SUFFIX = 8;
const POLL_MS = 150;
const RING = { tickMs: 1000, restMs: 3000 };

interface Infill {
  input_prefix: string;
  input_suffix: string;
  prompt: string;
}

/** What llama.vscode 0.0.63 asks of llama-server with its default settings, and when. */
export class LlamaVscode implements Client {
  private readonly cache: (Infill & { suggestions: string[] })[] = [];
  private readonly ring: Ring;
  private readonly ringTimer: NodeJS.Timeout = setInterval(() => this.warmRing(), RING.tickMs);
  private readonly visited = new Set<string>();
  private isBusy: boolean = false;
  private lastStart: number = performance.now();

  constructor(
    private readonly server: LlamaServer,
    private readonly random: Random,
  ) {
    this.ring = new Ring(random);
  }

  /** Nothing is saved during a replay, so only a first visit finds the file unchanged. */
  moved(cursor: Cursor): void {
    if (!this.visited.has(cursor.path)) this.ring.pickAround(cursor);
    this.visited.add(cursor.path);
  }

  /** A request that was sent is never aborted, and later keystrokes poll for its end. */
  async suggest(cursor: Cursor, signal: AbortSignal): Promise<Answer> {
    while (this.isBusy) await sleep(POLL_MS, undefined, { signal });
    this.isBusy = true;
    this.lastStart = performance.now();
    return this.answer(cursor, signal).finally(() => (this.isBusy = false));
  }

  dispose(): void {
    clearInterval(this.ringTimer);
  }

  private async answer(cursor: Cursor, signal: AbortSignal): Promise<Answer> {
    const { before, after } = splitLine(cursor);
    if (after.length > LONGEST_LINE_SUFFIX) return silence();
    const infill = {
      input_prefix: `${linesBetween(cursor, cursor.line - LINES.above, cursor.line - 1).join("\n")}\n`,
      input_suffix: `${after}\n${linesBetween(cursor, cursor.line + 1, cursor.line + LINES.below).join("\n")}\n`,
      prompt: before.trim() === "" ? "" : before,
    };
    const cached = this.cached(infill);
    const replies = cached ? [] : await this.request(infill, before + after);
    const computedTokens = replies[0]?.timings?.prompt_n ?? 0;
    const kept = (cached ?? replies.map(({ content }) => content))
      .map((text) => text.replace(/\n\s*$/, "").split(/\r?\n/))
      .filter((lines) => !addsNothing(lines, cursor));
    if (!kept[0]) return silence(computedTokens);

    const suggestions = kept.map((lines) => fitted(lines, after));
    if (!cached) this.cache.push({ ...infill, suggestions });
    if (!signal.aborted) void this.followUp(cursor, infill, kept[0], signal);
    const present = Math.min(before.length - infill.prompt.length, indentationOf(suggestions[0]!).length);
    return { text: suggestions[0]!.slice(present), replaces: 0, computedTokens };
  }

  private cached({ input_prefix, input_suffix, prompt }: Infill): string[] | undefined {
    const rests = this.cache
      .filter((entry) => entry.input_prefix === input_prefix && entry.input_suffix === input_suffix)
      .filter((entry) => prompt.startsWith(entry.prompt))
      .sort((a, b) => b.prompt.length - a.prompt.length)
      .flatMap((entry) => entry.suggestions.map((text) => entry.prompt + text))
      .filter((line) => line.startsWith(prompt))
      .map((line) => line.slice(prompt.length));
    return rests.length > 0 ? rests : undefined;
  }

  /** Asks for what follows an accepted suggestion. llama.vscode drops that reply, as it does not expect a list there. */
  private async followUp(cursor: Cursor, infill: Infill, lines: string[], signal: AbortSignal): Promise<void> {
    if (splitLine(cursor).after.trim() === "") {
      const accepted = (infill.prompt + lines.join("\n")).split("\n");
      const prompt = accepted.pop()!;
      const above = (infill.input_prefix + accepted.map((line) => `${line}\n`).join("")).split("\n");
      const input_prefix = above.slice(-LINES.above - 1).join("\n");
      // This and the ring's request may outlive the server.
      await this.request({ ...infill, input_prefix, prompt }, infill.prompt).catch(() => {});
      if (lines.length > 1) {
        const nextPrefix = `${infill.input_prefix}${infill.prompt}${lines[0]}\n`;
        this.cache.push({ ...infill, input_prefix: nextPrefix, prompt: "", suggestions: [lines.slice(1).join("\n")] });
      }
    }
    if (!signal.aborted) this.ring.pickBeyond(cursor);
  }

  private warmRing(): void {
    if (performance.now() - this.lastStart < RING.restMs || !this.ring.advance()) return;
    const empty = { input_prefix: "", input_suffix: "", prompt: "" };
    this.post({ ...empty, n_predict: 0, samplers: [], t_max_predict_ms: 1 }).catch(() => {});
  }

  /** The seed is the benchmark's addition. */
  private request(infill: Infill, line: string): Promise<Reply[]> {
    const n_indent = indentationOf(line).length || undefined;
    return this.post({ ...infill, ...SAMPLING, n_indent, t_max_predict_ms: 500, seed: this.random.below(2 ** 30) });
  }

  private post(fields: object): Promise<Reply[]> {
    const common = { id_slot: 0, input_extra: this.ring.chunks, cache_prompt: true, t_max_prompt_ms: 500 };
    return this.server.post("/infill", { ...common, ...fields });
  }
}

/** Whether a suggestion is blank, or repeats what follows the cursor. */
function addsNothing([first = "", ...others]: string[], cursor: Cursor): boolean {
  const { before, after } = splitLine(cursor);
  const below = linesBetween(cursor, cursor.line + 1, cursor.line + LINES.below);
  const continuesAt = (start: number): boolean => others.every((line, index) => line === below[start + index]);
  if (["", after.trim()].includes(first.trim()) && continuesAt(0)) return true;
  const next = below.findIndex((line) => line.trim() !== "");
  if (before + first !== below[next]) return false;
  return others.length === 1 ? (below[next + 1] ?? "").startsWith(others[0]!) : continuesAt(next + 1);
}

function fitted(lines: string[], after: string): string {
  if (after.trim() === "") return lines.join("\n");
  return lines[0]!.endsWith(after) ? lines[0]!.slice(0, -after.length) : lines[0]!;
}
