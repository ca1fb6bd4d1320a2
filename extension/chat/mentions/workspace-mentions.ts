import { fit } from "./fit.ts";
import { refusal } from "./material.ts";
import type { Attachment, Mentions, Suggestion, TokenBudget } from "./mention.ts";
import { materialOf } from "./resolve.ts";
import type { Sources } from "./sources.ts";
import { suggest } from "./suggest.ts";
import { findReferences, isKeyword, type Found } from "./syntax.ts";

const MOST_MENTIONS = 50;

export class WorkspaceMentions implements Mentions {
  constructor(private readonly sources: Sources) {}

  suggest(typed: string): Promise<Suggestion[]> {
    return suggest(this.sources, typed);
  }

  async attach(question: string, budget: TokenBudget): Promise<Attachment[]> {
    const references = distinct(findReferences(question), (found) => JSON.stringify(found));
    // Pasted code can have any number of words with an @, which must not crowd out what was meant.
    const isMeant = ({ name, isPlain }: Found): boolean => isPlain || isKeyword(name);
    const taken = new Set(references.toSorted((a, b) => +isMeant(b) - +isMeant(a)).slice(0, MOST_MENTIONS));
    const found = await Promise.all(
      references.filter((it) => taken.has(it)).map((it) => materialOf(this.sources, it, question)),
    );
    const materials = found.filter((material) => material !== undefined);
    const surplus = references.filter((reference) => isMeant(reference) && !taken.has(reference)).length;
    const notice = `A question can have ${MOST_MENTIONS} mentions. Mention the folder instead.`;
    if (surplus > 0) materials.push(refusal("file", `${surplus} more`, notice));
    return fit(
      distinct(materials, ({ kind, label }) => `${kind} ${label}`),
      budget,
    );
  }
}

function distinct<Item>(items: Item[], keyOf: (item: Item) => string): Item[] {
  return [...new Map(items.map((item) => [keyOf(item), item])).values()];
}
