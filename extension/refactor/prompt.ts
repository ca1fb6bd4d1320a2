import type { Message } from "../../engine/service/protocol.ts";
import type { ChatProvider } from "../providers/provider.ts";
import { CHARACTERS_PER_TOKEN } from "../text/budget.ts";
import { fenced } from "../text/fence.ts";
import { counted } from "../text/wording.ts";
import { linesIn, sizeOf } from "./lines.ts";
import { neighbours } from "./neighbours.ts";
import { quote, tagOf } from "./quote.ts";
import type { Subject } from "./work.ts";

const SYSTEM = "You are an expert programmer. Do exactly what is asked, and keep to the style of the code.";

const TOKENS = {
  /** For the rest of the file. Each of them is computed before the first one of the reply. */
  neighbours: 512,
  /** Kept free whatever the request's length, so that what comes before it does not depend on it. */
  request: 192,
  /** The turns' own markers. */
  format: 32,
  /** The least by which a reply may outgrow the region. */
  growth: 128,
};

/** For every request. Unless it is told, a server samples as it likes. */
export const SETTINGS = { sampling: { temperature: 0, seed: 0 }, isOneOff: true };

export interface Prompt {
  messages: Message[];
  /** How many tokens the context has left after them. */
  room: number;
  regionTokens: number;
}

/** Runs from stable to volatile: the instructions, the file, the region, and last the request. */
export async function promptFor(provider: ChatProvider, subject: Subject, request: string): Promise<Prompt> {
  const { name, region, landmarks = [], guidelines } = subject;
  const lines = subject.text.split("\n");
  const system = guidelines ? `${SYSTEM}\n\n${guidelines}` : SYSTEM;
  const code = `The selected code in ${name}:\n${quote(linesIn(lines, region), subject)}\n\n`;
  const count = (text: string): Promise<number> => provider.countTokens(text);
  const [size, systemTokens, regionTokens, requestTokens] = await Promise.all([
    provider.contextSize(),
    count(system),
    count(code),
    count(request),
  ]);

  const fixed = systemTokens + regionTokens + TOKENS.format;
  const reply = regionTokens + TOKENS.growth;
  if (fixed + requestTokens + reply > size) throw tooLong(subject, fixed + requestTokens + reply, size);

  // Half of what is spare stays free, for a longer reply or for its repair.
  const spare = size - fixed - reply - Math.max(requestTokens, TOKENS.request);
  const budget = Math.max(0, Math.min(TOKENS.neighbours, spare / 2));
  for (let characters = Math.floor(budget * CHARACTERS_PER_TOKEN); ; characters = Math.floor(characters * 0.7)) {
    const { above, below } = neighbours(lines, region, landmarks, characters);
    const section = (where: string, shown: string[]): string =>
      shown.length > 0 ? `For reference, ${name} ${where} the selection:\n${fenced(shown, tagOf(subject))}\n\n` : "";
    const file = section("above", above) + section("below", below);
    const fileTokens = file === "" ? 0 : await count(file);
    if (fileTokens > budget) continue;
    const messages: Message[] = [
      { role: "system", text: system },
      { role: "user", text: file + code + request },
    ];
    return { messages, room: size - fixed - requestTokens - fileTokens, regionTokens };
  }
}

/** What is left of `room` after one more exchange. */
export async function roomAfter(provider: ChatProvider, room: number, exchange: string): Promise<number> {
  return room - (await provider.countTokens(exchange)) - TOKENS.format;
}

function tooLong({ region }: Subject, needed: number, size: number): Error {
  return new Error(
    `${counted(sizeOf(region), "line")} of code, the request and the reply need ${counted(needed, "token")}, ` +
      `and the model's context has ${size.toLocaleString("en")}. ` +
      `Select less code, or choose a model with a longer context.`,
  );
}
