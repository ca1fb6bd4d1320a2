import type { ChatRequest, Hole, ReplyPart } from "../../../../engine/service/protocol.ts";
import { unlessAborted } from "../../unless-aborted.ts";
import type { Backend, ChatStep, CompletionRequest, CompletionStep } from "../backend.ts";
import { CallAssembly, toolsField } from "../chat/tool-calls.ts";
import { odds } from "../completion/odds.ts";
import { STOPS, textBefore, textPrompt } from "../completion/prompts.ts";
import { Disguise } from "../control-spellings.ts";
import { jsonLines } from "../http/framing.ts";
import type { Call, Http } from "../http/http.ts";
import { Generated, Progress, Said, stepOf, written } from "./ollama-forms.ts";

/** Ollama unloads a model after five idle minutes, or sooner to make room for another. */
const SURELY_LOADED_MS = 10_000;
const LOAD_MS = 300_000;

interface Facts extends Pick<Backend, "model" | "format" | "forwardsTo"> {
  context: number;
  /** The markers that this vocabulary may spell otherwise. */
  spellings: ReadonlyMap<string, string>;
}

export class OllamaModel implements Backend {
  readonly model: string;
  readonly context: number;
  readonly format: Backend["format"];
  readonly forwardsTo?: string;
  readonly isMetered: boolean;
  readonly steers: boolean = false;
  private readonly spellings: Facts["spellings"];
  private loading?: Promise<unknown>;
  private lastSeen: number = 0;

  constructor(
    private readonly http: Http,
    facts: Facts,
  ) {
    ({ model: this.model, context: this.context, format: this.format } = facts);
    ({ forwardsTo: this.forwardsTo, spellings: this.spellings } = facts);
    this.isMetered = !!facts.forwardsTo || http.host === "ollama.com";
  }

  async *complete(
    { prompt, maxTokens, sampling, opening }: CompletionRequest,
    call: Call,
  ): AsyncIterable<CompletionStep> {
    if (opening && !this.isMetered) await this.load(call.signal);
    const disguise = new Disguise();
    const stop = this.format === "native" ? [] : STOPS[this.format].map(this.spell);
    const body = {
      // The default penalty harms code, which repeats itself.
      ...this.body({ num_predict: maxTokens, ...sampling, repeat_penalty: 1, ...(stop.length > 0 && { stop }) }),
      ...this.promptFields(prompt, disguise),
      ...(opening && { logprobs: true, top_logprobs: 2 }),
      think: false,
    };
    for await (const { response, logprobs, ...progress } of this.http.stream(
      "/api/generate",
      body,
      Generated,
      jsonLines,
      call,
    )) {
      this.lastSeen = Date.now();
      const text = disguise.remove(response);
      yield { ...stepOf(progress), output: text === "" ? undefined : { text, ...odds(text, logprobs, stop) } };
    }
  }

  async *chat(
    { messages, tools, maxTokens, sampling = { temperature: 0, seed: 0 } }: ChatRequest,
    call: Call,
  ): AsyncIterable<ChatStep> {
    const body = {
      ...this.body({ num_predict: maxTokens, ...sampling }),
      messages: written(messages),
      tools: toolsField(tools),
    };
    const calls = new CallAssembly();
    for await (const { message, ...progress } of this.http.stream("/api/chat", body, Said, jsonLines, call)) {
      const parts: ReplyPart[] = [
        { kind: "reasoning", text: message.thinking },
        { kind: "text", text: message.content },
      ];
      message.tool_calls.forEach((whole, index) => calls.add({ ...whole, index }));
      yield { ...stepOf(progress), parts: [...parts, ...calls.take("end")] };
    }
  }

  /** Left to itself, Ollama silently drops what does not fit. Another `num_ctx` or `shift` would reload the model. */
  private body(options: object): object {
    return { model: this.model, truncate: false, shift: false, options: { num_ctx: this.context, ...options } };
  }

  private promptFields(prompt: string | Hole, disguise: Disguise): object {
    if (typeof prompt === "string") return { raw: true, prompt: disguise.apply(prompt) };
    if (this.format !== "native") return { raw: true, prompt: textPrompt(prompt, this.format, disguise, this.spell) };
    // With no suffix Ollama would make a chat of it, and with no prompt it would only load the model.
    return { prompt: disguise.apply(textBefore(prompt)) || "\n", suffix: disguise.apply(prompt.suffix) || "\n" };
  }

  private readonly spell = (marker: string): string => this.spellings.get(marker) ?? marker;

  /** Ollama gives up loading a model when the request is closed, as the next keystroke would. So this one is not. */
  private async load(signal: AbortSignal): Promise<void> {
    if (Date.now() - this.lastSeen < SURELY_LOADED_MS) return;
    const call = { signal: new AbortController().signal, firstMs: LOAD_MS, silenceMs: LOAD_MS };
    this.loading ??= this.http
      .json("/api/generate", { ...this.body({}), stream: false }, Progress, call)
      .then(() => (this.lastSeen = Date.now()))
      .finally(() => (this.loading = undefined));
    await unlessAborted(this.loading, signal);
  }
}
