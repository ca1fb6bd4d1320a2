// Mistral's API. Requests and replies both pass through the schemas of Mistral's own SDK.
import { BaseModelCard$inboundSchema } from "@mistralai/mistralai/models/components/basemodelcard.js";
import { ChatCompletionStreamRequest$outboundSchema } from "@mistralai/mistralai/models/components/chatcompletionstreamrequest.js";
import { CompletionChunk$inboundSchema } from "@mistralai/mistralai/models/components/completionchunk.js";
import { FIMCompletionStreamRequest$outboundSchema } from "@mistralai/mistralai/models/components/fimcompletionstreamrequest.js";
import { expect } from "vitest";

const MODELS = [
  {
    id: "codestral-2508",
    aliases: ["codestral-latest"],
    capabilities: { completion_chat: true, completion_fim: true },
  },
  { id: "mistral-medium-latest", capabilities: { completion_chat: true, completion_fim: false, reasoning: true } },
  { id: "mistral-embed", capabilities: { completion_chat: false, completion_fim: false } },
].map((model) => ({ ...model, object: "model", type: "base", owned_by: "mistralai", max_context_length: 131_072 }));

export const mistralApi = {
  settings: { protocol: "mistral", model: "codestral-latest" },
  denial: { message: "Unauthorized", request_id: "0" },
  error: (status, message) => ({ object: "error", message, type: "error", param: null, code: String(status) }),
  routes: {
    "/v1/models": {
      answer: () => ({ object: "list", data: MODELS.filter((it) => BaseModelCard$inboundSchema.parse(it)) }),
    },
    "/v1/fim/completions": { check: (body) => holdTo(FIMCompletionStreamRequest$outboundSchema, body), events },
    "/v1/chat/completions": { check: checkChat, events },
  },
};

/** The SDK writes requests from camel case and drops unknown fields, so a valid one comes through whole. */
function holdTo(schema, body) {
  expect(schema.parse(camelCase(body))).toMatchObject(body);
}

function camelCase(value) {
  if (Array.isArray(value)) return value.map(camelCase);
  if (value === null || typeof value !== "object") return value;
  const rename = (key) => key.replace(/_(.)/g, (_, letter) => letter.toUpperCase());
  return Object.fromEntries(
    Object.entries(value).map(([key, it]) => [rename(key), key === "parameters" ? it : camelCase(it)]),
  );
}

/** Adds the rules of mistral-common's validator that no schema has. */
function checkChat(body) {
  holdTo(ChatCompletionStreamRequest$outboundSchema, body);
  for (const { content, tool_calls = [] } of body.messages.filter(({ role }) => role === "assistant")) {
    expect(content.length + tool_calls.length).toBeGreaterThan(0);
    for (const { id } of tool_calls) expect(id).toMatch(/^[a-zA-Z0-9]{9}$/);
  }
}

/** `written` has texts, or whole deltas. */
function events(written, finish, { model }) {
  const chunk = (delta, finish_reason = null) => ({ id: "0", model, choices: [{ index: 0, delta, finish_reason }] });
  const usage = { prompt_tokens: 7, completion_tokens: written.length, total_tokens: 7 + written.length };
  return [
    chunk({ role: "assistant", content: "" }),
    ...written.map((it) => chunk(typeof it === "string" ? { content: it } : it)),
    { ...chunk({ content: "" }, finish), usage },
  ].filter((it) => CompletionChunk$inboundSchema.parse(it));
}
