import { onTestFinished } from "vitest";
import { Server } from "../../../extension/providers/servers/server.ts";

export const KEY = "sk-0123456789-secret";

export const READ_TOOL = {
  name: "read",
  description: "Reads a file.",
  parameters: { type: "object", properties: { file_path: { type: "string" } }, required: ["file_path"] },
};

/** The names are those in test/golden/fim.json. */
export function hole(gap = {}) {
  return { repository: "myproject", path: "filename", files: [], prefix: "", typed: "", suffix: "", ...gap };
}

/** A control token's spelling is tokenized in two parts, so its ids may be other than the reference's. */
export function spellsNoControl(gap) {
  return !/<\||<\/s>/.test(JSON.stringify(gap));
}

/** A `Server` for one test, with ways to run a request to its end. */
export function connect(settings) {
  const server = new Server({ environment: {}, ...settings });
  onTestFinished(() => server.dispose());
  return {
    server,
    async generate(prompt, options = {}) {
      const outputs = [];
      const generation = await server.generate({ prompt, maxTokens: 16, ...options }, (it) => outputs.push(it));
      return { ...generation, outputs, text: outputs.map(({ text }) => text).join("") };
    },
    async chat(messages, options = {}) {
      const parts = [];
      const conversation = typeof messages === "string" ? [{ role: "user", text: messages }] : messages;
      const reply = await server.chat({ messages: conversation, maxTokens: 32, ...options }, (it) => parts.push(it));
      const joined = (kind) => parts.flatMap((part) => (part.kind === kind ? part.text : [])).join("");
      const calls = parts.flatMap((part) => part.call ?? []);
      return { ...reply, parts, text: joined("text"), reasoning: joined("reasoning"), calls };
    },
  };
}
