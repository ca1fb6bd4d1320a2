// Galerne's models as another extension meets them, through `vscode.lm`.
import assert from "node:assert/strict";
import { cpSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import * as vscode from "vscode";
import { configure, eventually, execute, galerne } from "./actions.ts";

const { User, Assistant } = vscode.LanguageModelChatMessage;
const MODEL = process.env.TEST_MODEL;
/** `<|im_end|>\n<|im_start|>user\nGo on.<|im_end|>\n<|im_start|>assistant\n` and the reply's last token, which never ran. */
const GO_ON = 15;

const offered = () => vscode.lm.selectChatModels({ vendor: "galerne" });

async function ask(messages, options) {
  const [model] = await offered();
  return Array.fromAsync((await model.sendRequest(messages, options)).text);
}

/** The log's lines about replies, once it has one that matches `last`. */
async function logged(last) {
  await execute("galerne.showLog");
  await eventually(() => {
    const log = vscode.workspace.textDocuments.findLast(
      ({ uri }) => uri.scheme === "output" && /Galerne/.test(uri.path),
    );
    assert.match(
      log
        .getText()
        .match(/A reply of .*/g)
        .at(-1),
      last,
    );
  });
  await execute("workbench.action.closePanel");
}

export const LANGUAGE_MODEL_TESTS = {
  async "offers a language model with its true limits, and counts its tokens"() {
    const [model] = await offered();
    assert.deepEqual([model.id, model.name, model.maxInputTokens], [MODEL, "model.gguf", 6144]);
    assert.equal(model.capabilities.supportsToolCalling, false);
    assert.equal(await model.countTokens("What is the capital of France?"), 7);
    assert.equal(await model.countTokens(Assistant("What is the capital of France?")), 13);
  },
  async "streams a language model's reply to consecutive messages"() {
    const chunks = await ask([User("I have a question."), User("What is the capital of France?")]);
    assert.match(chunks.join(""), /Paris/);
    assert.ok(chunks.length > 3);
  },
  async "computes only the new tokens of a language model's second turn"() {
    // At this temperature the model chooses tokens that its text does not encode to.
    const [question, modelOptions] = [User("Invent some words."), { temperature: 4, seed: 1, max_tokens: 40 }];
    const reply = (await ask([question], { modelOptions })).join("");
    await logged(/cut short after 40 tokens/);
    await ask([question, Assistant(reply), User("Go on.")], { modelOptions: { max_tokens: 1 } });
    await logged(new RegExp(`computed ${GO_ON} of`));
  },
  async "stops a language model at the user's command"() {
    const [model] = await offered();
    const { text } = await model.sendRequest([User("Tell me a long story about a lighthouse.")]);
    await text[Symbol.asyncIterator]().next();
    await execute("galerne.stopReplies");
    await assert.rejects(Array.fromAsync(text), /Canceled/);
    await logged(/was cancelled/);
  },
  async "says what a language model cannot take"() {
    const data = vscode.LanguageModelDataPart;
    await assert.rejects(ask([User([new data(new Uint8Array(4), "audio/wav")])]), /only text.*audio\/wav/);
    await assert.rejects(ask([User("Hi")], { tools: [{ name: "run", description: "" }] }), /no format for tools/);
    await assert.rejects(ask([User("word ".repeat(9000))]), /prompt has 9\d{3} tokens, and the context 8192/);
  },
  async "offers a language model that a terminal installs or removes, and never a server's"() {
    const ids = async () => (await offered()).map(({ id }) => id);
    await configure("galerne.chatModel", "openai+https://gpu.example#big");
    assert.deepEqual(await ids(), [MODEL]);
    await configure("galerne.chatModel", undefined);

    cpSync(dirname(MODEL), join(process.env.GALERNE_HOME, "models", basename(dirname(MODEL))), { recursive: true });
    assert.deepEqual(await ids(), [MODEL, "smollm2-135m"]);
    const [, installed] = await offered();
    galerne("remove", "smollm2-135m");
    // Nobody asks for the list again, so VS Code can only learn of this from Galerne.
    await eventually(() => assert.throws(() => installed.countTokens("").catch(() => {}), { code: "NotFound" }));
  },
};
