import type { Message } from "../../engine/service/protocol.ts";
import { fenced } from "../text/fence.ts";
import { shortened } from "../text/shorten.ts";
import { gistOf, linesIn } from "./lines.ts";
import { promptFor, roomAfter, SETTINGS } from "./prompt.ts";
import { dedented, tagOf } from "./quote.ts";
import { ask, Unusable, type Answer } from "./reply/ask.ts";
import { BlockReader } from "./reply/block-reader.ts";
import { unfencedCode } from "./reply/unfenced.ts";
import { complaintOf, newErrors, warningOf } from "./syntax-check.ts";
import type { Rewritten, Source, Subject, Work } from "./work.ts";

/** Besides twice the region's length: for reasoning, and for code that is all new. */
const EXTRA_TOKENS = 8192;
const AGAIN = "Reply again with all of the code, corrected, in one code block.";

/** What is wrong with a reply, in words for the model and for the user. */
export interface Flaw {
  complaint: string;
  cause: string;
}

export interface Task {
  request: string;
  /** What the reply may repeat, in the form that it will have there. */
  drafts: string[];
  /** The file that the code is for. */
  target: Source;
  /** Its text with the code in it, unless the code is not fit for that. */
  place(code: string[]): string | Flaw;
  /** A sentence on what else is amiss with that text, if anything is. */
  check?: (text: string) => Promise<string | undefined>;
}

interface Attempt extends Answer {
  /** Missing if the reply cannot be offered at all. */
  result?: Rewritten;
  flaw?: Flaw;
}

/** Has the model write code, and gives it one more try if that is unusable or does not parse. */
export async function writeCode(work: Work, subject: Subject, task: Task): Promise<Rewritten> {
  const { messages, room, regionTokens } = await promptFor(work.provider, subject, task.request);
  const original = dedented(linesIn(subject.text.split("\n"), subject.region));
  const attempt = async (turns: Message[], room: number, drafts: string[]): Promise<Attempt> => {
    const reader = new BlockReader(original, tagOf(subject));
    const maxTokens = Math.min(room, 2 * regionTokens + EXTRA_TOKENS);
    const request = { messages: [...messages, ...turns], maxTokens, drafts, ...SETTINGS };
    const answer = await ask(work, request, reader, turns.length > 0);
    const code = answer.block?.lines ?? unfencedCode(reader.prose, original);
    if (!code) return { ...answer, flaw: noCode(reader.prose) };
    if (/^(diff|patch)$/.test(answer.block?.tag ?? "") && tagOf(subject) !== answer.block!.tag) {
      return {
        ...answer,
        flaw: { complaint: "That is a diff.", cause: "The model wrote a diff in place of the code" },
      };
    }
    return { ...answer, ...(await judge(work, task, code)) };
  };

  const first = await attempt([], room, task.drafts);
  if (!first.flaw) return first.result!;
  const repair: Message = { role: "user", text: `${first.flaw.complaint}\n${AGAIN}` };
  const { text, reasoning = "" } = first.message;
  const left = await roomAfter(work.provider, room, reasoning + text + repair.text);
  const drafts =
    first.result && first.block ? [fenced(first.block.lines, first.block.tag), ...task.drafts] : task.drafts;
  const mayRetry = left > regionTokens && text.trim() !== "";
  const second = mayRetry ? await attempt([first.message, repair], left, drafts).catch(ifUnusable) : undefined;

  // A repair that only takes the change back would hide that there was one.
  const isRetreat = first.result && second?.result?.text === task.target.text;
  const result = (isRetreat ? undefined : second?.result) ?? first.result;
  if (!result) throw new Unusable(first.flaw.cause);
  return result;
}

async function judge(work: Work, task: Task, code: string[]): Promise<Pick<Attempt, "result" | "flaw">> {
  const text = task.place(code);
  if (typeof text !== "string") return { flaw: text };
  const errors = await newErrors(work, task.target, text);
  const warning = warningOf(errors) ?? (text === task.target.text ? undefined : await task.check?.(text));
  if (warning === undefined) return { result: { text } };
  return {
    result: { text, warning },
    flaw: { complaint: errors.length > 0 ? complaintOf(errors) : warning, cause: warning },
  };
}

function noCode(prose: string[]): Flaw {
  const said = shortened(gistOf(prose).join(" "), 120);
  return { complaint: "That has no code block.", cause: `The model wrote no code${said && ` (it said "${said}")`}` };
}

function ifUnusable(error: unknown): undefined {
  if (error instanceof Unusable) return undefined;
  throw error;
}
