import type { LoadedModel } from "../../engine/service/loaded-model.ts";
import { ChatPrompts } from "../../engine/text/chat/chat-prompts.ts";
import type { ChatProvider } from "../../extension/providers/provider.ts";
import { withLlamaServer, type LlamaServer } from "../completion/clients/llama-server.ts";
import { percentile } from "../completion/statistics.ts";
import { timed } from "../gpu/measure/rounds.ts";
import { providerOf, type Replay } from "./in-process.ts";
import type { EditOptions } from "./options.ts";

export type Servers = Record<string, LlamaServer>;

export const DEFAULTS = "llama-server";

/** One server at its defaults, and one for each kind of n-gram draft. */
export function withServers<T>(options: EditOptions, use: (servers: Servers) => Promise<T>): Promise<T> {
  const start = ([kind, ...rest]: string[], started: Servers): Promise<T> =>
    kind === undefined
      ? use(started)
      : withLlamaServer(options, ["--spec-type", kind], (it) => start(rest, { ...started, [`with ${kind}`]: it }));
  return withLlamaServer(options, [], (server) => start(options.ngrams, { [DEFAULTS]: server }));
}

/** It sends the very tokens that Galerne's engine runs. In a replay, a grammar holds the server to the script. */
export function serverProvider(server: LlamaServer, model: LoadedModel, replay?: Replay): ChatProvider {
  const prompts = new ChatPrompts(model.tokenizer);
  return {
    ...providerOf(model),
    async chat(request, onPart, signal = new AbortController().signal) {
      const body = { prompt: prompts.encode(request), n_predict: request.maxTokens, temperature: 0 };
      const grammar = replay && grammarOf(replay.tokens);
      let finish: "end" | "limit" = "end";
      for await (const reply of server.stream("/completion", { ...body, grammar }, signal)) {
        if (reply.content !== "") onPart({ kind: "text", text: reply.content });
        if (reply.stop_type === "limit") finish = "limit";
      }
      return { finish };
    },
  };
}

/** The server checks its whole vocabulary against a grammar that overrules it, which no real edit would cost it. */
export async function overrulingMs(server: LlamaServer): Promise<number> {
  const unlikely = Array.from({ length: 32 }, (_, i) => 5000 + 97 * i);
  const body = { prompt: "Once", n_predict: unlikely.length, temperature: 0 };
  const msOf = async (more: object): Promise<number> =>
    (await timed(() => server.post("/completion", { ...body, ...more }))).ms;
  const differences = await Array.fromAsync(
    { length: 5 },
    async () => (await msOf({ grammar: grammarOf(unlikely) })) - (await msOf({ ignore_eos: true })),
  );
  return Math.max(0, percentile(differences, 50) / unlikely.length);
}

function grammarOf(tokens: number[]): string {
  return `root ::= ${tokens.map((token) => `<[${token}]>`).join(" ")}`;
}
