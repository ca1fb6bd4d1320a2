import type { Hole } from "../../../../engine/service/protocol.ts";
import { chooseLayout, LAYOUTS, QWEN_MARKERS, V3_MARKERS } from "../../../../engine/text/infill.ts";
import type { Layout, Piece } from "../../../../engine/text/infill.ts";
import type { Disguise } from "../control-spellings.ts";
import type { Call } from "../http/http.ts";
import { RemoteTokenizer, type Tokenize } from "./remote-tokenizer.ts";

/** The control tokens with which a model may end a hole, and that servers do not stop at. The likeliest come first. */
export const STOPS: Record<Layout, string[]> = {
  qwen: ["<|endoftext|>", "<|fim_pad|>", ...QWEN_MARKERS.toReversed(), "<|im_start|>", "<|im_end|>"],
  mistral: Object.keys(V3_MARKERS),
  "prefix-only": [],
};

/** Mistral's tokenizers give no control token for any text, so each is known by the last id of this one. */
const MISTRAL_MARKERS = {
  text: "1",
  byId: new Map([
    [29_508, V3_MARKERS],
    [1049, { "[PREFIX]": 14, "[SUFFIX]": 16 }],
  ]),
};
const CODESTRAL_22B_PARAMETERS = 22_247_282_688;

export function isCodestral(names: (string | null | undefined)[], parameters?: number): boolean {
  return /codestral/i.test(names.join(" ")) || parameters === CODESTRAL_22B_PARAMETERS;
}

export interface IdPrompts {
  layout: Layout;
  stops: number[];
  encode(prompt: string | Hole, call: Call): Promise<number[]>;
}

/** For a server that takes ids. */
export async function idPrompts(tokenize: Tokenize, isCodestral: boolean, call: Call): Promise<IdPrompts> {
  const [tokenizer, markers] = await Promise.all([
    RemoteTokenizer.open(tokenize, call),
    (isCodestral ? mistralMarkers : qwenMarkers)(tokenize, call),
  ]);
  const layout = chooseLayout((spelling) => markers.has(spelling), isCodestral);
  return {
    layout,
    stops: [...markers.values()],
    encode: (prompt, call) => tokenizer.encode(piecesOf(prompt, layout), markers, call),
  };
}

async function qwenMarkers(tokenize: Tokenize, call: Call): Promise<Map<string, number>> {
  const ids = await tokenize(STOPS.qwen.join(""), call);
  return new Map(ids.length === STOPS.qwen.length ? ids.map((id, index) => [STOPS.qwen[index]!, id]) : []);
}

async function mistralMarkers(tokenize: Tokenize, call: Call): Promise<Map<string, number>> {
  const id = (await tokenize(MISTRAL_MARKERS.text, call)).at(-1) ?? -1;
  return new Map(Object.entries(MISTRAL_MARKERS.byId.get(id) ?? {}));
}

/** For a server that takes only text, and adds the start itself. `spell` gives its vocabulary's name for a marker. */
export function textPrompt(
  prompt: string | Hole,
  layout: Layout,
  disguise: Disguise,
  spell: (marker: string) => string = (marker) => marker,
): string {
  const write = (piece: Piece): string => {
    if (piece === "start") return "";
    return "marker" in piece ? spell(piece.marker) : disguise.apply(piece.text + (piece.typed ?? ""));
  };
  return piecesOf(prompt, layout).map(write).join("");
}

/** All that precedes a hole, for a server that lays the prompt out itself. */
export function textBefore(prompt: string | Hole): string {
  if (typeof prompt === "string") return prompt;
  const { text, typed } = LAYOUTS.mistral(prompt).at(-1) as { text: string; typed: string };
  return text + typed;
}

function piecesOf(prompt: string | Hole, layout: Layout): Piece[] {
  return typeof prompt === "string" ? ["start", { text: prompt }] : LAYOUTS[layout](prompt);
}
