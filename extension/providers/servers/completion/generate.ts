import type { Generation, Hole, Output, Usage } from "../../../../engine/service/protocol.ts";
import { shrink } from "../../../../engine/text/infill.ts";
import type { Request } from "../../provider.ts";
import { latestCounts, type Backend, type CompletionRequest, type Counts } from "../backend.ts";
import { brokeOff, Failure } from "../http/failure.ts";
import type { Call } from "../http/http.ts";
import { heal } from "./healing.ts";

/** Positions kept free for a hole's output. Not `maxTokens`, since all requests for one hole must get one prompt. */
const OUTPUT_ROOM = 256;
/** Only the server can count tokens. Code has about three bytes to each, and no text has less than one. */
const BYTES_PER_TOKEN = [3, 2, 1];

export async function generate(
  backend: Backend,
  request: Request,
  onOutput: (output: Output) => void,
  call: Call,
): Promise<Generation> {
  const { prompt } = request;
  if (prompt === "") throw new Error("The prompt is empty. Give the model some text to continue.");
  if (typeof prompt === "string") return (await transcribe(backend, request, undefined, onOutput, call))!;

  const { context = Infinity } = backend;
  const budget = context - Math.min(OUTPUT_ROOM, context / 4);
  let hasOutput = false;
  const show = (output: Output): void => {
    hasOutput = true;
    onOutput(output);
  };
  for (let attempt = 0; ; attempt++) {
    const hole = shrink(prompt, (it) => bytesIn(it) <= budget * BYTES_PER_TOKEN[attempt]!);
    try {
      return await fill(backend, request, hole, show, call);
    } catch (error) {
      const mayShrink = !hasOutput && context < Infinity && attempt + 1 < BYTES_PER_TOKEN.length;
      if (!(error instanceof Failure && error.kind === "too long" && mayShrink)) throw error;
    }
  }
}

/** The typed text is left out, so that what is given up stays the same from one keystroke to the next. */
function bytesIn({ files, path, prefix, suffix }: Hole): number {
  const texts = [path, prefix, suffix, ...files.flatMap((file) => [file.path, file.text])];
  return texts.reduce((sum, text) => sum + Buffer.byteLength(text), 0);
}

/**
 * A model that cannot be made to write the healed text again usually does so by itself. If it does not, the prompt is
 * sent as it was typed. A metered server gets only that, since two requests would cost twice.
 */
async function fill(
  backend: Backend,
  request: Request,
  hole: Hole,
  onOutput: (output: Output) => void,
  call: Call,
): Promise<Generation> {
  const { format, isMetered } = backend;
  if (format === "prefix-only" && hole.files.length === 0 && hole.prefix + hole.typed === "") {
    return { finish: "end", ...usageOf({}) };
  }
  const send = (prompt: Hole, text: string): Promise<Generation | undefined> =>
    transcribe(backend, { ...request, prompt }, { text, names: request.names }, onOutput, call);
  const healed = isMetered ? undefined : heal(hole, format !== "qwen");
  return (healed && (await send(healed.hole, healed.owed))) ?? (await send(hole, ""))!;
}

/** Gives undefined, having shown nothing, if the model does not write the opening's text. */
async function transcribe(
  backend: Backend,
  { prompt, maxTokens, oneLine, sampling }: Request,
  opening: CompletionRequest["opening"],
  onOutput: (output: Output) => void,
  call: Call,
): Promise<Generation | undefined> {
  // To some servers 0 means no limit, and others refuse it.
  const request = { prompt, opening, maxTokens: Math.max(1, maxTokens), sampling: sampling ?? { temperature: 0 } };
  let owed = opening?.text ?? "";
  let isInName = backend.steers && !!opening?.names?.length;
  let counts: Counts = {};
  let finish: Generation["finish"] | undefined;
  for await (const step of backend.complete(request, call)) {
    counts = latestCounts(counts, step);
    finish ??= step.finish;
    if (!step.output || maxTokens === 0) continue;

    const { id, text } = step.output;
    if (!text.startsWith(owed) && !owed.startsWith(text)) return undefined;
    // A server gives the odds among all tokens, and the opening has ruled most of those out.
    const output = owed === "" && !isInName ? step.output : { id, text: text.slice(owed.length) };
    if (owed === "" || output.text !== "") onOutput(opening ? { ...output, usage: usageOf(counts) } : output);
    owed = owed.slice(text.length);
    isInName &&= !/[^\p{L}\p{N}_]/u.test(output.text);
    if (oneLine && /[\r\n]/.test(output.text)) return { finish: "line", ...usageOf(counts) };
  }
  if (!finish) throw brokeOff();
  if (maxTokens === 0) return { finish: "limit", ...usageOf(counts) };
  return owed === "" || finish === "limit" ? { finish, ...usageOf(counts) } : undefined;
}

export function usageOf({ promptTokens = 0, computedTokens = promptTokens, outputTokens = 0 }: Counts): Usage {
  return { device: "server", promptTokens, computedTokens, steps: outputTokens };
}
