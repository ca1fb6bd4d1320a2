import type { Snippet, SnippetQuery, Source } from "./context.ts";
import { Selection } from "./selection.ts";
import type { Candidate, Scene } from "./sources/candidate.ts";
import { definitions } from "./sources/definitions.ts";
import { edits } from "./sources/edits.ts";
import { imports } from "./sources/imports.ts";
import { scopes } from "./sources/scopes.ts";
import { server } from "./sources/server.ts";
import { similar } from "./sources/similar.ts";
import { tabs } from "./sources/tabs.ts";

/** In the order in which they choose. Each first gets its share of the budget, and then what the others left. */
const PLAN: { source: Source; offer: (scene: Scene) => Iterable<Candidate>; share: number }[] = [
  { source: "scopes", offer: scopes, share: 0.15 },
  { source: "server", offer: server, share: 0.25 },
  { source: "similar", offer: similar, share: 0.5 },
  { source: "definitions", offer: definitions, share: 0.25 },
  { source: "edits", offer: edits, share: 0.15 },
  { source: "imports", offer: imports, share: 0.15 },
  { source: "tabs", offer: tabs, share: 0.1 },
];

/** What changes least as the cursor moves comes first, so that most of the KV cache survives a change. */
const PROMPT_ORDER: Source[] = ["tabs", "imports", "edits", "definitions", "server", "similar", "scopes"];

export async function rankSnippets(scene: Scene, { tokens, without = [] }: SnippetQuery): Promise<Snippet[]> {
  const selection = new Selection(scene);
  const plan = PLAN.filter(({ source }) => !without.includes(source));
  const offers = plan.map(({ offer }) => ({ rest: Iterator.from(offer(scene)), passed: [] as Candidate[] }));

  for (const isSecondRound of [false, true]) {
    for (const [index, { source, share }] of plan.entries()) {
      const { rest, passed } = offers[index]!;
      const limit = isSecondRound ? tokens : Math.min(tokens, selection.tokens + share * tokens);
      const waiting = passed.splice(0);
      // After a few that do not fit, further ones are not worth reading from disk.
      while (passed.length < 3) {
        const candidate = waiting.shift() ?? rest.next().value;
        if (!candidate) break;
        if (!(await scene.library.roots.admits(candidate.file.path))) continue;
        if (!selection.add(candidate, source, limit)) passed.push(candidate);
      }
    }
  }
  return PROMPT_ORDER.flatMap((source) => selection.snippets(source));
}
