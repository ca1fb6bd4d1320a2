import { expect, test } from "vitest";
import { ChatPrompts } from "../../engine/text/chat/chat-prompts.ts";
import { Tokenizer } from "../../engine/text/tokenizer.ts";
import { scriptedModel, windowWith } from "../chat/support.ts";
import { writeFiles } from "../support/sandbox.ts";
import { VOCABULARIES } from "./chat-vocabularies.ts";

test.each(Object.keys(VOCABULARIES))(
  "in %s, the chat's next prompt starts with the tokens of the last",
  async (name) => {
    const prompts = new ChatPrompts(new Tokenizer(VOCABULARIES[name]));
    const model = scriptedModel();
    let window = await windowWith({ model, files: { "a.txt": "Attached", "AGENTS.md": "Use tabs." } });
    await window.ask("Read @a.txt");
    writeFiles(window.root, { "a.txt": "Changed", "AGENTS.md": "Use spaces." });
    await window.ask("And now @a.txt?");
    window = await window.again({ model, guardrails: { isSafe: true } });
    await window.ask("Go on.");
    await window.ask("Why?");

    const encoded = model.requests.map((request) => prompts.encode(request));
    // Version 3 moves the system prompt to the latest question, so it keeps all before the last one's [INST].
    const kept = (prompt) =>
      name.startsWith("v3") ? prompt.slice(0, prompt.lastIndexOf(VOCABULARIES[name].pieces.indexOf("[INST]"))) : prompt;
    const starts = encoded.slice(0, -1).map(kept);
    expect(starts.map(({ length }, turn) => encoded[turn + 1].slice(0, length))).toEqual(starts);
    expect(starts.at(-1).length).toBeGreaterThan(50);
  },
);
