import { setTimeout as sleep } from "node:timers/promises";
import type { ChatProvider } from "../../extension/providers/provider.ts";
import { quote } from "../../extension/refactor/quote.ts";
import { Unusable } from "../../extension/refactor/reply/ask.ts";
import { rewrite } from "../../extension/refactor/rewrite.ts";
import { withGalerne } from "../completion/clients/galerne.ts";
import { fixed, withProgress, type Report } from "../completion/report.ts";
import { Random } from "../seeded/random.ts";
import { DEFAULTS, overrulingMs, serverProvider, withServers, type Servers } from "./baselines.ts";
import { editsOf, type Edit } from "./commits.ts";
import { load, providerOf, Replay } from "./in-process.ts";
import type { EditOptions } from "./options.ts";
import { GALERNE, summarize, type Sample, type Trial } from "./summary.ts";

/** A server that is cancelled finishes its step, which must not slow the next arm. */
const SETTLE_MS = 500;

/** The model rewrites each function as it sees fit, and Galerne runs in its own engine process. */
export async function runRewrites(repositories: string[], options: EditOptions): Promise<Report> {
  const [edits, model] = [await sampleEdits(repositories, options), await load(options)];
  const trials = await withGalerne(options, ({ provider }) =>
    withServers(options, (servers) => {
      const arms = armsOf(provider, servers, (server) => serverProvider(server, model));
      return withProgress("edits", edits, (edit) => trial(arms, edit));
    }),
  );
  await model.dispose();
  return summarize(trials);
}

/** Every forward pass runs, but the next token is the commit's. */
export async function runReplay(repositories: string[], options: EditOptions): Promise<Report> {
  const [edits, model] = [await sampleEdits(repositories, options), await load(options)];
  const replay = new Replay(model);
  const report = await withServers(options, async (servers) => {
    const arms = armsOf(providerOf(model), servers, (server) => serverProvider(server, model, replay));
    const refundMs = await overrulingMs(servers[DEFAULTS]!);
    const trials = await withProgress("replays", edits, async (edit) => {
      replay.tokens = model.tokenizer.encode(quote(edit.rewritten.split("\n"), edit));
      const { samples, ...rest } = await trial(arms, edit);
      const refund = refundMs * replay.overruled.filter(Boolean).length;
      for (const name of Object.keys(servers)) samples[name]!.writingMs -= refund;
      return { ...rest, samples };
    });
    const { markdown, samples } = summarize(trials);
    const note = `A replay. The servers' times leave out ${fixed(refundMs, 1, " ms")} for each token that was forced.`;
    return { markdown: `${markdown}\n\n${note}`, samples };
  });
  await model.dispose();
  return report;
}

async function sampleEdits(repositories: string[], { edits, seed }: EditOptions): Promise<Edit[]> {
  return (await Array.fromAsync(repositories, (folder) => editsOf(folder, edits, new Random(seed)))).flat();
}

function armsOf(
  galerne: ChatProvider,
  servers: Servers,
  adapt: (server: Servers[string]) => ChatProvider,
): [string, ChatProvider][] {
  return [
    [GALERNE, galerne],
    ...Object.entries(servers).map(([name, it]): [string, ChatProvider] => [name, adapt(it)]),
  ];
}

/** The arms take turns at each edit, so that a slow minute of the machine's falls on all of them. */
async function trial(arms: [string, ChatProvider][], edit: Edit): Promise<Trial> {
  const samples: Trial["samples"] = {};
  for (const [name, provider] of arms) {
    samples[name] = await measure(provider, edit);
    await sleep(SETTLE_MS);
  }
  return { commit: edit.commit, name: edit.name, lines: edit.region.last - edit.region.first + 1, samples };
}

async function measure(provider: ChatProvider, edit: Edit): Promise<Sample> {
  const started = performance.now();
  let [text, first] = ["", NaN];
  const chat: ChatProvider["chat"] = (request, onPart, signal) =>
    provider.chat(
      request,
      (part) => {
        first ||= performance.now();
        if (part.kind === "text" && !signal?.aborted) text += part.text;
        onPart(part);
      },
      signal,
    );
  await rewrite({ provider: { ...provider, chat } }, edit, edit.instruction).catch((error: unknown) => {
    if (!(error instanceof Unusable)) throw error;
  });
  const ended = performance.now();
  first ||= ended;
  return { promptMs: first - started, writingMs: ended - first, text };
}
