import { exactTerm, partsOf, termIn } from "../text/terms.ts";
import type { Surveyed } from "./survey.ts";

const DAMPING = 0.7;
const ROUNDS = 8;
/** Added to the weight of a file's references, so that a few chance words do not carry all of its rank. */
const LEAK = 2;

interface Name {
  number: number;
  /** How sure it is that a file with this word means a definition, and is not spelling it by chance. */
  distinctness: number;
  definers: number[];
}

export interface Ranks {
  /** By the files' numbers. */
  files: Float64Array;
  /** The part of a file's rank that came to it through one of its names. */
  through(file: Surveyed, name: string): number;
}

/** A name that many files define leads to none of them surely. */
const weightOf = ({ distinctness, definers }: Name): number => distinctness / definers.length;

/** Which files use the names that other files of their language define. All are `define`d, and then all `link`ed. */
export class Graph {
  private readonly byFamily = new Map<string, Map<number, Name>>();
  private readonly names: Name[] = [];
  private readonly uses: { names: Int32Array; weight: number }[] = [];

  define({ number, family, role, names }: Surveyed): void {
    if (names === "" || role !== "source") return;
    const known = this.byFamily.get(family) ?? new Map<number, Name>();
    this.byFamily.set(family, known);
    for (const text of names.split("\n")) {
      const term = exactTerm(text);
      if (!known.has(term)) {
        known.set(term, { number: this.names.length, distinctness: distinctnessOf(text), definers: [] });
        this.names.push(known.get(term)!);
      }
      known.get(term)!.definers.push(number);
    }
  }

  link({ number, family, role, names, terms }: Surveyed): void {
    const known = this.byFamily.get(family);
    const own = new Set(role === "source" ? names.split("\n").map(exactTerm) : []);
    const used: number[] = [];
    let weight = LEAK;
    for (const packed of known ? terms : []) {
      const name = known!.get(termIn(packed));
      if (!name || own.has(termIn(packed))) continue;
      used.push(name.number);
      weight += weightOf(name);
    }
    this.uses[number] = { names: Int32Array.from(used), weight };
  }

  /** PageRank, in which a walk starts anew at each file as often as `starts` says. */
  rank(starts: Float64Array): Ranks {
    let files = starts;
    const flows = new Float64Array(this.names.length);
    const shareOf = (name: Name): number => (flows[name.number]! * weightOf(name)) / name.definers.length;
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
}

/** References are found by spelling alone, and `size` is spelled by chance far more often than `parseHeader`. */
function distinctnessOf(name: string): number {
  return partsOf(name).length > 1 ? 1 : /^\p{Lu}../u.test(name) ? 0.5 : 0.05;
}
