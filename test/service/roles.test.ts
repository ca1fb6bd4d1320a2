import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { chooseHardware } from "../../engine/service/hardware.ts";
import { survey } from "../../engine/service/survey.ts";
import { CATALOGUE } from "../../engine/store/catalogue.ts";
import { localChoice, localModel } from "../../extension/providers/roles.ts";
import { isServerName, parseServerName, serverName } from "../../extension/providers/server-name.ts";
import { PROTOCOLS } from "../../extension/providers/servers/settings.ts";

/** It suits qwen2.5-coder-1.5b and ministral-3-8b. */
const LAPTOP = chooseHardware("auto", { name: "intel", vendor: "intel", isSoftware: false }, 32 * 2 ** 30);
const SERVER = "mistral+https://api.mistral.ai#codestral-latest";
const having = (...names) =>
  survey(
    LAPTOP,
    names.map((name) => ({ name, path: name, bytes: 1 })),
  );
const filled = (named, survey) => ["completion", "chat", "agent"].map((role) => localModel(role, named, survey));

test.each([
  [[], undefined],
  [["smollm2-135m"], "smollm2-135m"],
  [["smollm2-135m", "acme/tiny"], "acme/tiny"],
  [["smollm2-135m", "qwen2.5-coder-3b"], "qwen2.5-coder-3b"],
  [["qwen2.5-coder-7b", "qwen2.5-coder-0.5b", "acme/tiny"], "qwen2.5-coder-0.5b"],
  [["qwen2.5-coder-7b", "qwen2.5-coder-0.5b", "qwen2.5-coder-1.5b"], "qwen2.5-coder-1.5b"],
  [["mistral-7b"], "mistral-7b"],
  [["codestral-22b", "devstral-2"], undefined],
])("of %j, a machine that suits the 1.5B model completes with %s", async (names, expected) => {
  expect((await having(...names)).defaults.completion).toBe(expected);
});

test("the recommended models fill every role once installed, whatever else is", async () => {
  const { recommended } = await having();
  const others = fc.subarray(CATALOGUE.map(({ name }) => name));
  await fc.assert(
    fc.asyncProperty(others, async (names) => {
      expect((await having(...names, ...Object.values(recommended))).defaults).toEqual(recommended);
    }),
    { seed: 1, numRuns: 30 },
  );
});

describe("a role that names no model", () => {
  const [BASE, INSTRUCT, MINISTRAL] = ["qwen2.5-coder-1.5b", "qwen2.5-coder-7b-instruct", "ministral-3-8b"];
  test.each([
    ["follows the only choice", { completion: INSTRUCT }, [], [INSTRUCT, INSTRUCT, INSTRUCT]],
    ["prefers that to the starter", { completion: "/a.gguf" }, ["smollm2-135m"], ["/a.gguf", "/a.gguf", "/a.gguf"]],
    ["does not chat with a base model", { completion: BASE }, [BASE], [BASE, undefined, undefined]],
    ["takes the best installed one", { completion: INSTRUCT }, [MINISTRAL], [INSTRUCT, MINISTRAL, MINISTRAL]],
    ["as agent follows the chat", { chat: INSTRUCT }, [BASE, MINISTRAL], [BASE, INSTRUCT, INSTRUCT]],
    ["unless that has no tools", { chat: "mixtral-8x7b" }, [BASE, MINISTRAL], [BASE, "mixtral-8x7b", MINISTRAL]],
    ["never follows a server", { completion: SERVER, chat: SERVER }, [], [undefined, undefined, undefined]],
  ])("%s", async (_, named, installed, expected) => {
    expect(filled(named, await having(...installed))).toEqual(expected);
  });

  test("leaves room for the other's model, and one model in all roles is one choice", async () => {
    const choices = async (named) => {
      const survey = await having(BASE, MINISTRAL);
      return ["completion", "chat"].map((role) => localChoice(role, named, survey, "auto"));
    };
    expect(await choices({})).toMatchObject([{ short: true }, { beside: BASE }]);
    const [completion, chat] = await choices({ completion: INSTRUCT, chat: INSTRUCT });
    expect([completion, chat.short]).toEqual([chat, false]);
  });
});

test("a server's name survives the settings, whatever its model is called", async () => {
  const url = fc.constantFrom("http://localhost:8080", "https://[::1]:8443/llm");
  const choice = fc.record({ protocol: fc.constantFrom(...PROTOCOLS), url, model: fc.string({ minLength: 1 }) });
  await fc.assert(
    fc.property(choice, (it) => void expect(parseServerName(serverName(it))).toEqual(it)),
    { seed: 1 },
  );
  expect(
    ["acme/tiny:Q8_0", "ollama:mistral:7b", "C:\\a.gguf", "/a/b://c", "mistral+lora.gguf"].filter(isServerName),
  ).toEqual([]);
  expect(() => parseServerName("http://localhost:8080")).toThrow(/no known protocol.*one of openai/);
  expect(() => parseServerName("openai+http://me:secret@host")).toThrow(/^(?!.*secret).*set a key instead/);
});

test.each(["llama-server+http://me:secret@host", "openai +http://me:secret@host", "openai+me:secret@host:8000#a"])(
  "the mistyped %s is not taken for a local model, whose name errors and the log repeat",
  (name) => {
    expect(isServerName(name)).toBe(true);
    expect(() => parseServerName(name)).toThrow(/^(?!.*secret).*(no known protocol|not an http or https URL)/);
  },
);
