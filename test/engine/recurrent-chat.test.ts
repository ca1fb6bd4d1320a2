import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { Decoder } from "../../engine/decode/decoder.ts";
import { SavedCaches } from "../../engine/decode/saved/saved-caches.ts";
import { chat } from "../../engine/service/chat.ts";
import { ModelFile } from "../../engine/store/model-file.ts";
import { Tokenizer } from "../../engine/text/tokenizer.ts";
import { messageOf } from "../../extension/providers/reply.ts";
import { DEVICES } from "../support/devices.ts";
import { folderWith } from "../support/sandbox.ts";
import { TINY_MAMBA, writeTinyModel } from "../support/tiny-model.ts";

const file = await ModelFile.open(await writeTinyModel({ config: TINY_MAMBA }));
const { pieces, types, bos } = file.vocabulary;
/** Codestral Mamba's format is v3. Each letter is a token. */
const tokenizer = new Tokenizer({
  ...file.vocabulary,
  pieces: pieces.with(-2, "[INST]").with(-1, "[/INST]"),
  types: types.with(-2, types[bos]).with(-1, types[bos]),
});
const user = (turn) => ({ role: "user", text: String(turn).repeat(150) });
/** With its markers, and the end of the reply before it. */
const TURN = 153;
/** A draft that proves wrong at the end of a reply may cost that step again. */
const SLACK = 16;

describe.each(Object.entries(DEVICES))("a chat with a recurrent model on %s", (_, load) => {
  let device;
  beforeAll(async () => void (device = await load(file, { context: 2048, sequences: 2 })));
  afterAll(() => device?.dispose());

  async function started(folder?: string) {
    for (const sequence of [0, 1]) await device.release(sequence);
    const saved = folder && new SavedCaches({ folder, identity: "tiny", bytesFor: () => 0 });
    const decoder = new Decoder(device, tokenizer, { saved, now: () => 0 });
    async function ask(messages) {
      const [parts, { signal }] = [[], new AbortController()];
      const reply = await chat({ tokenizer, decoder, device }, { messages, maxTokens: 6 }, signal, (it) =>
        parts.push(it),
      );
      return { ...reply, message: messageOf(parts) };
    }
    return { ask, flush: () => decoder.flush() };
  }

  test("computes only a turn's new tokens, also after a restart", async () => {
    const [folder, messages] = [folderWith(), []];
    let engine = await started(folder);
    for (let turn = 0; turn < 4; turn++) {
      if (turn === 2) engine = await engine.flush().then(() => started(folder));
      const { message, computedTokens } = await engine.ask([...messages, user(turn)]);
      expect(computedTokens).toBeLessThan(TURN + SLACK);
      messages.push(user(turn), message);
    }
    await engine.flush();
  });

  test("goes back only one turn when the system prompt moves to the newest, and answers as if it had not", async () => {
    const { ask } = await started();
    const messages = [{ role: "system", text: "Brief" }];
    for (let turn = 0; turn < 4; turn++) {
      const { message, computedTokens } = await ask([...messages, user(turn)]);
      expect(computedTokens).toBeLessThan(2 * (TURN + SLACK));
      messages.push(user(turn), message);
    }
    const asked = messages.slice(0, -1);
    expect((await ask(asked)).computedTokens, "asking again").toBeLessThan(TURN + SLACK);
    expect((await (await started()).ask(asked)).message).toEqual(messages.at(-1));
  });
});
