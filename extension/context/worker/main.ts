// The worker process. Its main thread answers queries, and a second thread, from this same script, parses for the index.
import { join } from "node:path";
import { isMainThread } from "node:worker_threads";
import { LocalContext } from "../local-context.ts";
import { Grammars } from "../syntax/grammars.ts";
import { compileRuntime, startRuntime } from "../syntax/wasm-runtime.ts";
import { ParsingThread, serveSummaries } from "./parsing-thread.ts";
import { LEXICAL, type Call, type Report } from "./protocol.ts";

const GRAMMARS = join(import.meta.dirname, "grammars");

async function serveContext(): Promise<void> {
  process.on("disconnect", () => process.exit());
  const report = (message: Report): void => void process.send!(message, () => {});
  const runtime = process.argv.includes(LEXICAL) ? undefined : await compileRuntime(GRAMMARS);
  if (runtime) await startRuntime(runtime);
  const thread = new ParsingThread(import.meta.filename, runtime);
  const context = new LocalContext(runtime && new Grammars(GRAMMARS), (path) => thread.summarize(path), {
    onNotice: (notice) => report({ notice }),
    onProgress: (progress) => report({ progress: progress ?? null }),
  });
  // Node holds messages back until there is a listener.
  process.on("message", ({ id, method, args }: Call) => {
    const answer = (context[method] as (...args: unknown[]) => unknown)(...args.map((arg) => arg ?? undefined));
    if (id !== undefined) void Promise.resolve(answer).then((result) => report({ id, result }));
  });
}

await (isMainThread ? serveContext() : serveSummaries(GRAMMARS));
