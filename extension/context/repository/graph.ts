import { exactTerm, partsOf, termIn } from "../text/terms.ts";
import type { Surveyed } from "./survey.ts";

const DAMPING = 0.7;
const ROUNDS = 8;
/** Added to the weight of a file's references, so that a few chance words do not carry all of its rank. */
const LEAK = 2;

interface Name {
  number: number;
  /** How sure it is that a file with this word means one of `definers`. */
  weight: number;
  definers: number[];
}

export interface Ranks {
  /** By the files' numbers. */
  files: Float64Array;
  /** The part of a file's rank that came to it through one of its names. */
  through(file: Surveyed, name: string): number;
}

/** Which files use the names that other files of their language define. */
export class Graph {
  private readonly byFamily = new Map<string, Map<number, Name>>();
  private readonly names: Name[] = [];
  private readonly uses: { names: Int32Array; weight: number }[];

  constructor(files: Surveyed[]) {
    for (const file of files) if (file.role === "source") this.define(file);
    for (const name of this.names) name.weight /= name.definers.length;
    const own = files.map(() => new Set<Name>());
    for (const name of this.names) for (const definer of name.definers) own[definer]!.add(name);
    this.uses = files.map(({ number, family, terms }) => {
      const known = this.byFamily.get(family);
      const used: number[] = [];
      let weight = LEAK;
      for (const packed of known ? terms : []) {
        const name = known!.get(termIn(packed));
        if (!name || own[number]!.has(name)) continue;
        used.push(name.number);
        weight += name.weight;
      }
      return { names: Int32Array.from(used), weight };
    });
  }

  /** PageRank, in which a walk starts anew at each file as often as `starts` says. */
  rank(starts: Float64Array): Ranks {
    let files = starts;
    const flows = new Float64Array(this.names.length);
    const shareOf = ({ number, weight, definers }: Name): number => (flows[number]! * weight) / definers.length;
    for (let round = 0; round < ROUNDS; round++) {
      flows.fill(0);
      for (const [file, { names, weight }] of this.uses.entries()) {
        const flow = (DAMPING * files[file]!) / weight;
        for (let index = 0; index < names.length; index++) flows[names[index]!]! += flow;
      }
      files = starts.map((start) => (1 - DAMPING) * start);
      for (const name of this.names) for (const definer of name.definers) files[definer]! += shareOf(name);
    }
    const through = ({ family, role }: Surveyed, text: string): number => {
      const name = role === "source" ? this.byFamily.get(family)?.get(exactTerm(text)) : undefined;
      return name ? shareOf(name) : 0;
    };
    return { files, through };
  }

  private define({ number, family, names }: Surveyed): void {
    if (names === "") return;
    const known = this.byFamily.get(family) ?? new Map<number, Name>();
    this.byFamily.set(family, known);
    for (const text of names.split("\n")) {
      const term = exactTerm(text);
      if (!known.has(term)) {
        known.set(term, { number: this.names.length, weight: distinctness(text), definers: [] });
        this.names.push(known.get(term)!);
      }
      known.get(term)!.definers.push(number);
    }
  }
}

/** References are found by spelling alone, and `size` is spelled by chance far more often than `parseHeader`. */
function distinctness(name: string): number {
  return partsOf(name).length > 1 ? 1 : /^\p{Lu}../u.test(name) ? 0.5 : 0.05;
}
