import type { AssistantMessage, ChatRequest, ReplyPart } from "../../../engine/service/protocol.ts";
import { chatUntil, messageOf } from "../../providers/reply.ts";
import type { Work } from "../work.ts";
import type { Block, BlockReader } from "./block-reader.ts";

/** Greedy decoding that has written the same `characters` twice, at most `period` apart, goes on like that. */
const LOOP = { characters: 1600, period: 800 };

export interface Answer {
  message: AssistantMessage;
  block: Block | undefined;
}

/** Stops the model at the closing fence. Rejects if the reply is cut short. */
export async function ask(work: Work, request: ChatRequest, reader: BlockReader, isRepair: boolean): Promise<Answer> {
  const parts: ReplyPart[] = [];
  let [tail, lines] = ["", 0];

  const read = (part: ReplyPart): boolean => {
    if (part.kind === "call") return false;
    parts.push(part);
    if (part.kind === "reasoning") {
      work.onProgress?.({ stage: "reasoning", lines });
      return false;
    }
    reader.push(part.text);
    tail = (tail + part.text).slice(-LOOP.characters - LOOP.period);
    lines += part.text.split("\n").length - 1;
    work.onProgress?.({ stage: isRepair ? "repairing" : "writing", lines });
    return reader.block !== undefined || isLoop(tail, request);
  };
  const reply = await chatUntil(work.provider, request, read, work.signal);

  if (reader.block) return { message: messageOf(parts), block: reader.block };
  if (!reply) throw new Unusable("The model kept repeating itself");
  if (reply.finish === "end") return { message: messageOf(parts), block: reader.end() };
  reader.push("\n");
  if (reader.block) return { message: messageOf(parts), block: reader.block };
  throw new Unusable(`The model's reply was cut off at ${request.maxTokens.toLocaleString("en")} tokens`);
}

/** A reply that gives nothing to offer. */
export class Unusable extends Error {
  constructor(cause: string) {
    super(`${cause}, so nothing was changed. Select less code, reword the request, or choose a larger model.`);
  }
}

function isLoop(tail: string, { drafts = [] }: ChatRequest): boolean {
  if (tail.length < LOOP.characters + LOOP.period) return false;
  const latest = tail.slice(LOOP.period);
  // Tables repeat themselves too.
  return tail.indexOf(latest) < LOOP.period && !drafts.some((draft) => draft.includes(latest));
}
