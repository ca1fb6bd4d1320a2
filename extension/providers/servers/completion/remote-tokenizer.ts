import { LEAD, type Piece } from "../../../../engine/text/infill.ts";
import { breakSpellings } from "../control-spellings.ts";
import type { Call } from "../http/http.ts";

/** A server's /tokenize, which reads control tokens' spellings as those tokens. */
export type Tokenize = (text: string, call: Call, options?: { addStart: boolean }) => Promise<number[]>;

/** A noncharacter, which no vocabulary joins with its neighbours. Text is tokenized with it, and its ids are cut out. */
const WEDGE = "\u{10FFFF}";

/** Builds prompts of ids with a server's own vocabulary. Their text never becomes a control token. */
export class RemoteTokenizer {
  /** The texts of the last prompt. A keystroke changes only one of them. */
  private known = new Map<string, number[]>();

  static async open(tokenize: Tokenize, call: Call): Promise<RemoteTokenizer> {
    const [start, lead, one, two] = await Promise.all([
      tokenize("", call, { addStart: true }),
      tokenize(LEAD, call),
      tokenize(WEDGE, call),
      tokenize(WEDGE + WEDGE, call),
    ]);
    return new RemoteTokenizer(tokenize, start, two.slice(one.length), lead.length);
  }

  private constructor(
    private readonly tokenize: Tokenize,
    private readonly start: number[],
    private readonly wedge: number[],
    private readonly leadLength: number,
  ) {}

  async encode(pieces: Piece[], markers: ReadonlyMap<string, number>, call: Call): Promise<number[]> {
    const used = new Map<string, number[]>();
    const encode = async (piece: Piece): Promise<number[]> => {
      if (piece === "start") return this.start;
      if ("marker" in piece) return [markers.get(piece.marker)!];
      const text = breakSpellings(piece.text + (piece.typed ?? ""), WEDGE);
      if (text === "") return [];
      const sent = piece.continuation ? LEAD + text : text;
      const ids = this.known.get(sent) ?? this.withoutWedges(await this.tokenize(sent, call));
      used.set(sent, ids);
      return piece.continuation ? ids.slice(this.leadLength) : ids;
    };
    const prompt = (await Promise.all(pieces.map(encode))).flat();
    this.known = used;
    return prompt;
  }

  private withoutWedges(ids: number[]): number[] {
    const kept: number[] = [];
    for (const id of ids) {
      kept.push(id);
      const from = kept.length - this.wedge.length;
      if (this.wedge.every((part, index) => kept[from + index] === part)) kept.length = from;
    }
    return kept;
  }
}
