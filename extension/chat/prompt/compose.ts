import type { Message } from "../../../engine/service/protocol.ts";
import { MESSAGE_OVERHEAD } from "../../text/budget.ts";
import { inWords } from "../../text/wording.ts";
import { readInstructions } from "../../workspace/instructions.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import type { ChatModel } from "../chat-model.ts";
import type { Prompt } from "../history/records.ts";
import type { Turn } from "../history/transcript.ts";
import type { Attachment, Mentions } from "../mentions/mention.ts";
import { nowExcluded } from "./excluded.ts";
import { roomIn, sum, tokensIn, tokensOf, turnsToDrop } from "./fit.ts";
import { isAnswered, messagesOf, questionText } from "./messages.ts";
import { changesTo, unheardNotes, type News } from "./standing.ts";
import { SAFETY_PROMPT } from "./wording.ts";

/** With this many characters for each token of the reserve, the instructions take about half as much as that. */
const INSTRUCTION_CHARACTERS = 2;
const MOST_ANSWER_TOKENS = 16_384;

export interface Composition {
  question: string;
  earlier: readonly Turn[];
  model: ChatModel;
  workspace: Workspace;
  mentions: Pick<Mentions, "attach">;
  /** For a conversation that has no answer yet. By default, the model's own. */
  system?: string;
  isSafe: boolean;
}

export interface Composed {
  prompt: Omit<Prompt, "type" | "turn">;
  messages: Message[];
  /** What the context has left for the answer. */
  maxTokens: number;
  notices: string[];
}

/** The prompt for a question. It is the last one with more at its end, unless the context is full. */
export async function compose(composition: Composition): Promise<Composed> {
  const { question, earlier, model, workspace, mentions, isSafe } = composition;
  const countTokens = (text: string): Promise<number> => model.provider.countTokens(text);
  const sized = (news: News): Promise<Attachment[]> =>
    Array.fromAsync(news.attachments, async (it) => ({ ...it, tokens: await countTokens(it.text) }));
  const context = await model.provider.contextSize();
  const room = roomIn(context);

  const answered = earlier.filter(isAnswered);
  const last = answered.findLast(({ prompt }) => prompt)?.prompt;
  const system = last?.system ?? firstSystem(composition);
  const instructions = await readInstructions(workspace, { mostCharacters: room.reserve * INSTRUCTION_CHARACTERS });
  const notes = unheardNotes(earlier, answered);
  const unheard = await sized(notes);
  const barred = await nowExcluded(unheard, workspace.roots);
  const noted = unheard.filter((note) => !barred.has(note));
  const asked = (await countTokens(question)) + tokensOf(noted);
  const mentioned = await mentions.attach(question, { tokens: Math.max(0, room.question - asked), countTokens });
  const fixed = (await countTokens(system.text ?? "")) + asked + tokensOf(mentioned) + 3 * MESSAGE_OVERHEAD;

  // Another model, or a larger context, may have room for the turns that were dropped.
  const hasSameRoom = last?.model === model.name && context <= (last.context ?? Infinity);
  const before = answered.slice(hasSameRoom ? last.dropped : 0);
  const sizes = await Array.fromAsync(before, (turn) => tokensIn(turn, model));
  const changes = (seen: Turn[]): News => changesTo({ isSafe, instructions }, system, seen);
  const drop = turnsToDrop(sizes, room.prompt - fixed - tokensOf(await sized(changes(before))));
  // The turns that go may take the instructions with them.
  const seen = before.slice(drop);
  const news = changes(seen);
  const changed = await sized(news);
  const tokens = fixed + tokensOf(changed) + sum(sizes.slice(drop));

  const attachments = [...changed, ...noted, ...mentioned];
  // What this model was given on this machine stays, since leaving it out would only cost it its cache.
  const isAway = model.leavesTo !== undefined;
  const passedOn = seen.flatMap(({ prompt }) =>
    prompt && (isAway || prompt.model !== model.name) ? prompt.attachments : [],
  );
  const leftOut = new Set([...barred, ...(await nowExcluded(passedOn, workspace.roots))]);
  const dropped = answered.length - seen.length;
  const known = Number.isFinite(context) ? context : undefined;
  const told = { ...news.told, ...notes.told };
  return {
    prompt: { model: model.name, leavesTo: model.leavesTo, system, dropped, attachments, told, tokens, context: known },
    messages: [
      ...(system.text === undefined ? [] : [{ role: "system" as const, text: system.text }]),
      ...seen.flatMap((turn) => messagesOf(turn, leftOut)),
      { role: "user", text: questionText(question, attachments) },
    ],
    maxTokens: Math.min(MOST_ANSWER_TOKENS, Math.max(room.reserve, (known ?? 0) - tokens)),
    notices: [
      drop > 0 && `The context is full, so the prompt leaves out the first ${turns(dropped)}.`,
      isAway &&
        model.leavesTo !== last?.leavesTo &&
        seen.length > 0 &&
        `This question takes the ${turns(seen.length)} before it to ${model.leavesTo}, with their attachments.`,
      leftOut.size > 0 && `Not sent, because of a file that is now secret or ignored: ${labelsOf(leftOut)}.`,
    ].filter((notice) => notice !== false),
  };
}

function firstSystem({ system, isSafe }: Composition): Prompt["system"] {
  return { text: isSafe ? [SAFETY_PROMPT, system].filter(Boolean).join("\n\n") : system, isSafe };
}

function labelsOf(attachments: Iterable<Attachment>): string {
  return inWords([...new Set([...attachments].map(({ label }) => label))]);
}

function turns(count: number): string {
  return count === 1 ? "turn" : `${count} turns`;
}
