import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Chat } from "../../extension/chat/chat.ts";
import { History } from "../../extension/chat/history/history.ts";
import { WorkspaceMentions } from "../../extension/chat/mentions/workspace-mentions.ts";
import { DiskWorkspace } from "../../extension/workspace/disk/disk-workspace.ts";
import { folderWith } from "../support/sandbox.ts";

/** A model with a token for each word. `script` gets the request and `{ say, signal }`, and may give a text to say. */
export function scriptedModel(script = () => "Fine.", { context = 4000, ...model } = {}) {
  const [requests, counted] = [[], []];
  const provider = {
    contextSize: async () => context,
    countTokens: async (text) => (counted.push(text), wordsIn(text)),
    async chat(request, onPart, signal) {
      signal.throwIfAborted();
      requests.push(request);
      const say = (text, kind = "text") => onPart({ kind, text, tokens: [text.length] });
      const text = await script(request, { say, signal });
      if (typeof text === "string") say(text);
      return { finish: "end" };
    },
  };
  return { name: "scripted", provider, requests, counted, ...model };
}

export function wordsIn(text) {
  return text.split(/\s+/).filter(Boolean).length;
}

export function untilAborted(signal) {
  return new Promise((_, reject) => signal.addEventListener("abort", () => reject(signal.reason)));
}

/** What a window has behind its panel. Its `model` and `guardrails` may be changed at any time. */
export async function windowWith({ files, root = folderWith(files), home = folderWith(), id, ...options } = {}) {
  const workspace = new DiskWorkspace([root]);
  const history = new History(home, workspace);
  const window = { root, home, workspace, history, posted: [], model: options.model ?? scriptedModel() };
  window.guardrails = { isSafe: false, isModerated: false, ...options.guardrails };
  window.chat = new Chat(await (id ? history.open(id) : history.begin()), {
    ...{ history, workspace, system: "Be brief.", maxTokens: options.maxTokens },
    mentions: () => new WorkspaceMentions({ workspace }),
    model: async () => window.model,
    guardrails: () => window.guardrails,
    post: (message) => window.posted.push(structuredClone(message)),
  });
  return Object.assign(window, {
    ask: async (question, from) => (await window.chat.ask(question, from)).view,
    /** The texts of the last request's messages. */
    sent: () => window.model.requests.at(-1).messages.map(({ text }) => text),
    /** Another window on the same conversation, or this one after a restart. */
    again: (options) => windowWith({ root, home, id: window.chat.conversation.id, ...options }),
    /** What a page has made of all that was posted. */
    shown: () => window.posted.reduce(receive, []),
  });
}

function receive(turns, message) {
  if (message.type === "conversation") return structuredClone(message.turns);
  if (message.type === "turn") turns[message.index] = structuredClone(message.turn);
  if (message.type === "part") turns.at(-1).answer[message.kind] += message.text;
  return turns;
}

export function filesUnder(folder) {
  const entries = readdirSync(folder, { recursive: true, withFileTypes: true });
  return entries.filter((entry) => entry.isFile()).map(({ parentPath, name }) => join(parentPath, name));
}

export function allTextUnder(folder) {
  return filesUnder(folder)
    .map((path) => readFileSync(path, "utf8"))
    .join("");
}
