// Opens, streams into and scrolls conversations of real replies, in the built panel.
import { readFile } from "node:fs/promises";
import prettyBytes from "pretty-bytes";
import type { TurnView } from "../../extension/chat/panel-messages.ts";
import { browser as findBrowser } from "../../scripts/browser.ts";
import { percentile } from "../completion/statistics.ts";
import { describeMachine } from "../machine.ts";
import { eachFrame } from "./each-frame.ts";
import { launchBrowser, openPanel, type Panel } from "./harness.ts";
import { turnsOf } from "./history-file.ts";

const MESSAGES = [2, 200, 2000];
const FRAMES = 300;
/** Two tokens, so 120 a second. */
const CHARACTERS_A_FRAME = 8;
const PIXELS_A_FRAME = 120;
/** How much of a long answer is there before the same text is streamed again. */
const LONG_ANSWER = 50_000;
/** A frame that follows the one before by more than this was late, at 60 a second. */
const LATE_MS = 25;

const [file] = process.argv.slice(2);
if (!file) throw new Error("Usage: npm run bench:panel -- FILE, which is a chat history of Aider's");
const turns = turnsOf(await readFile(file, "utf8"));
const streamed = turns.find(({ answer }) => answer.text.length >= FRAMES * CHARACTERS_A_FRAME)?.answer.text;
if (!streamed)
  throw new Error(`${file} has no reply of ${FRAMES * CHARACTERS_A_FRAME} characters. Give a longer history.`);
const parts = Array.from({ length: FRAMES }, (_, n) =>
  streamed.slice(n * CHARACTERS_A_FRAME, (n + 1) * CHARACTERS_A_FRAME),
);
const longAnswer = `${streamed}\n\n`.repeat(Math.ceil(LONG_ANSWER / streamed.length));

const rounded = (ms: number): number => Number(ms.toFixed(1));

/** What `work` gives, and the processor time that the page's thread took for it, which other programs hardly change. */
async function timed<T>({ page }: Panel, work: () => Promise<T>): Promise<[T, number]> {
  const session = await page.context().newCDPSession(page);
  await session.send("Performance.enable", { timeDomain: "threadTicks" });
  const result = await work();
  const { metrics } = await session.send("Performance.getMetrics");
  await session.detach();
  return [result, metrics.find(({ name }) => name === "TaskDuration")!.value * 1000];
}

async function frames(panel: Panel, actions: (string | number)[]): Promise<Record<string, number>> {
  const [gaps, workMs] = await timed(panel, () => panel.page.evaluate(eachFrame, actions));
  return {
    "work a frame, ms": rounded(workMs / actions.length),
    "median frame": rounded(percentile(gaps, 50)),
    "99th percentile": rounded(percentile(gaps, 99)),
    [`late, of ${FRAMES}`]: gaps.filter((gap) => gap > LATE_MS).length,
  };
}

async function open(panel: Panel, turns: TurnView[]): Promise<void> {
  await panel.tell({ type: "conversation", id: "bench", title: "", turns });
  // The turns near the last one take two frames more.
  await panel.tell();
  await panel.tell();
}

async function stream(panel: Panel, index: number, text: string): Promise<Record<string, number>> {
  const turn: TurnView = {
    question: "Go on.",
    attachments: [],
    answer: { state: "writing", text, reasoning: "", model: "" },
  };
  await panel.tell({ type: "turn", index, turn });
  return frames(panel, parts);
}

const browser = await launchBrowser(await findBrowser());
console.log(`${describeMachine()}, Chromium ${browser.version()}`);
const rows: Record<string, object> = {};
for (const messages of MESSAGES) {
  const panel = await openPanel(browser);
  const shown = Array.from({ length: messages / 2 }, (_, index) => turns.at(-1 - (index % turns.length))!).reverse();
  const start = performance.now();
  const [, workMs] = await timed(panel, () => open(panel, shown));
  const openMs = performance.now() - start;
  const size = prettyBytes(JSON.stringify(shown).length);
  console.log(`${messages} messages, ${size}: open in ${openMs.toFixed(0)} ms, with ${workMs.toFixed(0)} ms of work`);

  rows[`${messages} messages, streaming`] = await stream(panel, shown.length, "");
  if (messages > 2)
    rows[`${messages} messages, scrolling back`] = await frames(panel, Array<number>(FRAMES).fill(-PIXELS_A_FRAME));
  else rows[`streaming after ${LONG_ANSWER} characters`] = await stream(panel, shown.length, longAnswer);
  if (panel.faults.length > 0) throw new Error(panel.faults[0]);
  await panel.page.close();
}
await browser.close();
console.table(rows);
