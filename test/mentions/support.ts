import { WorkspaceMentions } from "../../extension/chat/mentions/workspace-mentions.ts";
import { DiskWorkspace } from "../../extension/workspace/disk/disk-workspace.ts";
import { workspace as indexed } from "../context/support.ts";

export const CANARY = "canary_4f9d";

/** As with a real tokenizer, some characters cost far more than others. */
export const tokensIn = (text) => Math.ceil(text.length / 4) + 2 * (text.match(/[^\0-\x7f]/g)?.length ?? 0);

/** Mentions over a folder with `files`, and an editor whose state the test sets. */
export async function project(files = {}) {
  const { root, at, context } = await indexed(files);
  const state = { isTrusted: true, selection: undefined, problems: [], recent: [] };
  const unsaved = new Map();
  const workspace = new (class extends DiskWorkspace {
    async read(path) {
      const saved = await super.read(path);
      return unsaved.get(path) ?? saved;
    }
  })([root]);
  const editor = {
    isTrusted: () => state.isTrusted,
    selection: () => state.selection,
    problems: () => [...state.problems],
    recentFiles: () => state.recent,
    unsavedFiles: () => [...unsaved.keys()],
  };
  const mentions = new WorkspaceMentions({ workspace, context: () => context, editor });
  const counted = [];
  const countTokens = async (text) => (counted.push(text.length), tokensIn(text));
  const attach = (question, tokens = 10_000) => mentions.attach(question, { tokens, countTokens });
  const one = async (question, tokens) => {
    const all = await attach(question, tokens);
    if (all.length !== 1) throw new Error(`${question} gave ${JSON.stringify(all)}`);
    return all[0];
  };
  const type = (name, text) => {
    unsaved.set(at(name), text);
    context.open(at(name), text);
  };
  return { root, at, context, state, mentions, counted, attach, one, type };
}

export const numbered = (count, word = "line") =>
  Array.from({ length: count }, (_, index) => `${word} ${index + 1}\n`).join("");
