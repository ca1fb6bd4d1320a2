import type { ChatProvider } from "../../extension/providers/provider.ts";
import { fixed, interval, table, withProgress, type Report } from "../completion/report.ts";
import { pairedRatio } from "../completion/statistics.ts";
import { timed } from "../gpu/measure/rounds.ts";
import { load, providerOf, withoutDrafts } from "./in-process.ts";
import type { Options } from "./options.ts";

const TOKENS = 200;
const QUESTIONS = [
  "How does a hash table handle collisions?",
  "What is the difference between a process and a thread?",
  "Write a Python function that merges overlapping intervals.",
  "Why can floating-point addition give different results in a different order?",
  "Write a short story about a lighthouse keeper.",
  "How should I review a large pull request?",
  "Write a JavaScript class for a queue with a fixed capacity.",
  "What happens when I type an address into a browser?",
  "When is a database index a bad idea?",
  "Write a shell script that finds the ten largest files in a folder.",
  "Explain ownership in Rust to a C programmer.",
  "What makes a good error message?",
];

/** What drafting costs where there is nothing to copy. */
export async function runFresh(options: Options): Promise<Report> {
  const [drafting, plain] = [await load(options), await load(options)];
  withoutDrafts(plain);
  const answer = async (provider: ChatProvider, text: string): Promise<number> => {
    const request = { messages: [{ role: "user" as const, text }], maxTokens: TOKENS };
    const { ms, result } = await timed(() => provider.chat(request, () => {}));
    return ms / result.outputTokens!;
  };
  const pairs = await withProgress("questions", QUESTIONS, async (text): Promise<[number, number]> => {
    return [await answer(providerOf(drafting), text), await answer(providerOf(plain), text)];
  });
  await Promise.all([drafting.dispose(), plain.dispose()]);

  const worst = Math.max(...pairs.map(([ours, without]) => ours / without));
  const markdown = table([
    ["Time a token with drafts, against without", "Worst answer"],
    [interval(pairedRatio(pairs)), fixed(worst, 2, "x")],
  ]);
  return { markdown, samples: { pairs } };
}
