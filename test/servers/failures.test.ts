import { inspect } from "node:util";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { connect, hole, KEY } from "./support/client.ts";
import { mistralApi } from "./support/mistral-api.ts";
import { sendEvents, sendJson } from "./support/recorder.ts";
import { standIn } from "./support/stand-in.ts";
import { vllmApi } from "./support/vllm-api.ts";

// Waits pass at once, and move the clock on.
vi.mock("node:timers/promises", () => ({
  async setTimeout(ms, _, { signal }) {
    signal?.throwIfAborted();
    vi.setSystemTime(Date.now() + ms);
  },
}));

const ONE_LINE = /^Cannot use the server 127\.0\.0\.1:\d+: .+\. [A-Z].+\.$/;
const GAP = hole({ prefix: " ".repeat(40) });

describe.each([
  ["Mistral", mistralApi],
  ["vLLM", vllmApi()],
])("%s", (_, api) => {
  async function serve(script, overrides = {}) {
    vi.setSystemTime(Date.now());
    onTestFinished(() => void vi.useRealTimers());
    const server = await standIn(api, script);
    return { ...server, ...connect({ ...server.settings, ...overrides }) };
  }
  const refuse = (response, status, headers) => sendJson(response, status, api.error(status, "No"), headers);
  const type = async (generate, keys) => {
    for (let key = 0; key < keys; key++) await generate(GAP).catch(() => {});
  };

  test("401 is not repeated, by retries or by keystrokes, until someone asks or a minute passes", async () => {
    const { generate, chat, requests } = await serve(() => ["a"], { key: "wrong" });
    await expect(generate(GAP)).rejects.toThrow(/401, so the key is missing or refused\. Set a valid key\.$/);
    await type(generate, 20);
    expect(requests).toHaveLength(1);
    await expect(chat("Hello")).rejects.toThrow(ONE_LINE);
    vi.setSystemTime(Date.now() + 61_000);
    await type(generate, 20);
    expect(requests).toHaveLength(3);
  });

  test.each([
    ["seconds", () => ({ "retry-after": "30" })],
    // The server's clock is an hour behind.
    [
      "a date",
      (at = (ms) => new Date(Date.now() - 3_600_000 + ms).toUTCString()) => ({
        date: at(0),
        "retry-after": at(30_000),
      }),
    ],
  ])("429 is tried again once Retry-After, in %s, has passed", async (_, headers) => {
    let opens;
    const { chat, asked } = await serve((_, { response }) => {
      opens ??= Date.now() + 30_000;
      return Date.now() < opens ? refuse(response, 429, headers()) : ["Hi"];
    });
    expect((await chat("Hello")).text).toBe("Hi");
    expect(asked).toHaveLength(2);
  });

  test("a long Retry-After is reported at once, and holds every request back", async () => {
    const script = (_, { count, response }) => (count === 1 ? refuse(response, 429, { "retry-after": "600" }) : ["a"]);
    const { generate, chat, asked } = await serve(script);
    await expect(generate(GAP)).rejects.toThrow(/429.*left alone until/);
    await type(generate, 20);
    await expect(chat("Hello")).rejects.toThrow(ONE_LINE);
    expect(asked).toHaveLength(1);
    vi.setSystemTime(Date.now() + 600_000);
    expect((await generate(GAP)).text).toBe("a");
  });

  test("keystrokes back off from 429 with no Retry-After", async () => {
    const { generate, asked } = await serve((_, { response }) => refuse(response, 429));
    await type(generate, 50);
    expect(asked).toHaveLength(4);
  });

  test.each([500, 502, 503, 504])("%i is tried four times", async (status) => {
    const { chat, asked } = await serve((_, { count, response }) => (count === 6 ? ["Hi"] : refuse(response, status)));
    await expect(chat("Hello")).rejects.toThrow(ONE_LINE);
    expect(asked).toHaveLength(4);
    expect((await chat("Hello")).text).toBe("Hi");
  });

  test("400 is not tried again, and its words are given on one line without the key", async () => {
    const words = `Bad\n\x1b[31mrequest by ${KEY}: 'input': 'the code'`;
    const { server, chat, generate, asked } = await serve((_, { response }) =>
      sendJson(response, 400, api.error(400, words)),
    );
    const error = await chat("Hello").catch((error) => error);
    expect(error.message).toMatch(ONE_LINE);
    expect(error.message).toContain("request by [key]");
    expect(inspect([error, server], { depth: 9 })).not.toMatch(new RegExp(`${KEY}|the code|\x1b`));
    await type(generate, 20);
    expect(asked).toHaveLength(2);
  });

  test.each([
    ["is reset", (response) => response.destroy()],
    ["ends early", (response) => response.end('data: {"choi')],
    ["ends in an error", (response) => response.end(`data: ${JSON.stringify(api.error(500, "Crash"))}\n\n`)],
  ])("a stream that %s is an error, and is not repeated after output", async (_, cut) => {
    const { server, asked } = await serve((_, { response, events }) => {
      sendEvents(response, events(["a", "b", "c"]).slice(0, 2), () => cut(response));
    });
    const texts = [];
    const onPart = ({ text }) => texts.push(text);
    await expect(server.chat({ messages: [{ role: "user", text: "Hi" }], maxTokens: 9 }, onPart)).rejects.toThrow(
      ONE_LINE,
    );
    expect(texts.splice(0)).toEqual(["a"]);
    await expect(server.generate({ prompt: GAP, maxTokens: 9 }, onPart)).rejects.toThrow(/broke off|Crash/);
    expect(texts[0]).toBe("a");
    expect(asked).toHaveLength(2);
  });

  test("a stream that is cut inside a call is tried again, and gives the call once", async () => {
    const call = (text) => ({
      tool_calls: [{ index: 0, id: "abcdefghi", function: { name: "read", arguments: text } }],
    });
    const { chat } = await serve((_, { count, response, events }) => {
      if (count > 1) return [call("{}")];
      sendEvents(response, events([call('{"fi')]).slice(0, 2), () => response.destroy());
    });
    expect((await chat("Hello")).calls).toMatchObject([{ name: "read", arguments: "{}" }]);
  });

  test.each(["", "data: [DONE]\n\n", "<html>Sign in</html>"])("the reply %j is an error", async (body) => {
    const { chat } = await serve((_, { response }) => void response.end(body));
    await expect(chat("Hello")).rejects.toThrow(/its reply was empty, or of another kind/);
  });

  test("a model that writes nothing has ended", async () => {
    const { chat, generate } = await serve(() => []);
    expect(await chat("Hello")).toMatchObject({ parts: [], finish: "end" });
    expect(await generate(GAP)).toMatchObject({ outputs: [], finish: "end" });
  });

  test("a reply of another shape names the field", async () => {
    const { chat } = await serve((_, { response }) => sendEvents(response, [{ choices: [{ delta: { content: 1 } }] }]));
    await expect(chat("Hello")).rejects.toThrow(/its reply is not as expected at choices\.0\.delta\.content/);
  });

  test("a cancel, the end of a line and disposal each close the request", async () => {
    const { server, generate, asked } = await serve((_, { response, events }) =>
      sendEvents(response, events(["a\n", "b", "c"]).slice(0, 3)),
    );
    const [cancel, outputs] = [new AbortController(), []];
    const request = { prompt: GAP, maxTokens: 9 };
    const cancelled = server.generate(request, (it) => (outputs.push(it), cancel.abort()), cancel.signal);
    await expect(cancelled).rejects.toMatchObject({ name: "AbortError" });
    expect(outputs).toHaveLength(1);
    await asked[0].closed;
    expect(await generate(GAP, { oneLine: true })).toMatchObject({ text: "a\n", finish: "line" });
    await asked[1].closed;
    await expect(server.generate(request, () => server.dispose())).rejects.toMatchObject({ name: "AbortError" });
    await asked[2].closed;
  });
});
