import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { BUDGETS, type Budget } from "../../../extension/completion/budget.ts";
import { Completer } from "../../../extension/completion/completer.ts";
import type { Completion } from "../../../extension/completion/trace.ts";
import type { Context } from "../../../extension/context/context.ts";
import { WorkspaceContext } from "../../../extension/context/workspace-context.ts";
import { EngineProcess } from "../../../extension/providers/engine-process.ts";
import { LocalEngine } from "../../../extension/providers/local-engine.ts";
import type { ChatProvider, Provider } from "../../../extension/providers/provider.ts";
import type { Options } from "../options.ts";
import { silence, type Answer, type Client } from "./client.ts";

export interface Galerne {
  provider: Provider & ChatProvider;
  context: Context;
  budget: Budget;
}

/** Runs the built product on an engine of its own, which has ended before the next arm starts. */
export async function withGalerne<T>(
  { model, device }: Pick<Options, "model" | "device">,
  use: (galerne: Galerne) => Promise<T>,
): Promise<T> {
  const home = mkdtempSync(join(tmpdir(), "galerne-bench-"));
  const engine = new LocalEngine(new EngineProcess(resolve("dist"), home));
  const { pid } = await engine.identify();
  const context = new WorkspaceContext(resolve("dist"));
  try {
    await engine.load({ model, device });
    const provider = engine.provider({ model, device });
    // llama-server too runs the model once before it takes requests.
    await provider.generate({ prompt: "Warm up", maxTokens: 1 }, () => {});
    return await use({ provider, context, budget: BUDGETS[(await engine.survey(device)).device] });
  } finally {
    context.dispose();
    engine.dispose();
    process.kill(pid);
    rmSync(home, { recursive: true, force: true, maxRetries: 5 });
  }
}

export function galerneClient({ provider, context, budget }: Galerne): Client {
  const completer = new Completer(provider, context, budget);
  return {
    open: (path, text) => context.open(path, text),
    edit: (path, edit) => context.edit(path, [edit]),
    moved: (cursor) => completer.moved(cursor),
    suggest: async (cursor, signal) => toAnswer(await completer.suggest(cursor, { signal })),
    dispose: () => completer.stop(),
  };
}

export function toAnswer(completion: Completion): Answer {
  const { computedTokens } = completion.trace;
  return "reason" in completion
    ? { ...silence(computedTokens), reason: completion.reason }
    : { text: completion.text, replaces: completion.replaces, computedTokens };
}
