// Both ends always come from one build, whose hash is in the socket's name. So nothing here needs a version.
import { NotificationType, RequestType } from "vscode-jsonrpc/node";
import type { Conversation, ReplyPart } from "../text/conversation.ts";
import type { Hole } from "../text/infill.ts";

export type * from "../text/conversation.ts";
export type { Hole };
export type DeviceKind = "gpu" | "cpu";
export type DevicePreference = DeviceKind | "auto";

export const ROLES = ["completion", "chat", "agent"] as const;
export type Role = (typeof ROLES)[number];

export interface ModelChoice {
  /** A listed name, a Hugging Face repository or an absolute path. */
  model: string;
  device: DevicePreference;
  /** By default, the most that fits. */
  context?: number;
  /** Whether it only completes, and so needs no long context. */
  short?: boolean;
  /** The model that completes meanwhile. This one's context leaves room for it, if the two can fit at all. */
  beside?: string;
}

/** How a model will use the device's memory. */
export interface MemoryPlan {
  /** The most tokens in a prompt and its answer. */
  context: number;
  /** How many prompts stay cached, and how many positions they may hold together. */
  sequences: number;
  capacity: number;
  cacheType: "f16" | "q8";
  /** The weights and the caches when those are full. They start small, and grow with use. */
  bytes: number;
  /** For the user, as a phrase: "32,768 tokens of context (the most that fits), with …". */
  summary: string;
}

export interface ModelListing {
  name: string;
  /** The GGUF file, once it is installed. */
  path?: string;
  /** An estimate until it is installed. */
  bytes: number;
  /** The other tool whose file it is. */
  holder?: string;
  /** Why that file cannot be used. */
  problem?: string;
  /** The rest is known for the catalogue's models. */
  repository?: string;
  licence?: string;
  restriction?: string;
  context?: number;
  roles?: Role[];
  standing?: "starter" | "recommended" | "on request" | "by name only";
}

export interface Survey {
  device: DeviceKind;
  /** The WebGPU adapter that was found, whether or not it is used. */
  adapter: string | null;
  /** Why that device. */
  reason: string;
  memoryBytes: number;
  models: ModelListing[];
  /** The catalogue's best models for this machine, which fit in its memory together. */
  recommended: Record<Role, string>;
  /** The installed models that are used where none is named. */
  defaults: Partial<Record<Role, string>>;
}

export interface GenerationRequest extends ModelChoice {
  /** Tells this request's outputs from those of the connection's others. */
  job: number;
  /** Text to continue, or a hole to fill. */
  prompt: string | Hole;
  maxTokens: number;
  /** Whether to stop after the first token that holds a line break. */
  oneLine?: boolean;
  sampling?: { temperature: number; seed: number };
  /** Texts that the output may repeat parts of, the likeliest first. They change the speed and never the answer. */
  drafts?: string[];
  /** The output must begin with one of these, followed by no letter, digit or underscore. One may be empty. */
  names?: string[];
  /**
   * Work that nobody waits for yet. It takes short steps, so that a cancel is prompt, and spares the cache of the prompt
   * in use. With `maxTokens` 0 it only fills the cache.
   */
  ahead?: boolean;
}

export interface Generation {
  /** Whether the model ended the text, it ended the line, or `maxTokens` or the context ran out. */
  finish: "end" | "line" | "limit";
  device: DeviceKind | "server";
  /** The counts are 0 where a server does not tell them. */
  promptTokens: number;
  computedTokens: number;
  /** Passes through the model, the prompt's included. Accepted drafts make these fewer than the tokens. */
  steps: number;
}

export type Usage = Omit<Generation, "finish">;

export interface Output {
  /** Not every server tells it. */
  id?: number;
  text: string;
  /** Among the tokens that were allowed. Only a hole's outputs have it. */
  probability?: number;
  /** The second likeliest token. One that ends the hole has the text of a line break. */
  runnerUp?: { text: string; probability: number };
  /** The work so far, for a client that cancels once it has enough. */
  usage?: Usage;
}

export interface ChatRequest extends Conversation {
  maxTokens: number;
  sampling?: { temperature: number; seed: number };
  /** Texts that the reply may repeat parts of, besides the conversation. They change the speed and never the answer. */
  drafts?: string[];
  /** By this, FORGET finds the conversation's saved caches. */
  conversation?: string;
  /** Whether nobody will come back to it later, so that its cache is not saved. */
  isOneOff?: boolean;
}

export interface Reply {
  /** Whether the model ended its turn, or `maxTokens` or the context ran out. */
  finish: "end" | "limit";
  /** A server may not tell these. */
  promptTokens?: number;
  computedTokens?: number;
  outputTokens?: number;
}

export interface Progress {
  stage: "download" | "convert" | "load" | "prefill";
  model: string;
  fraction: number;
}

/** What the engine tells the process that started it. */
export interface StartReport {
  error?: string;
}

/** The code of an error that the engine words for the user. */
export const REFUSED = 1;

/** A client's first request. The engine may be another terminal's, so it is told where this one looks for models. */
export const IDENTIFY = new RequestType<NodeJS.ProcessEnv, { pid: number; executable: string }, void>("identify");
export const SURVEY = new RequestType<{ device: DevicePreference }, Survey, void>("survey");
export const SURVEY_OTHERS = new RequestType<{ device: DevicePreference }, ModelListing[], void>("surveyOthers");
export const PULL = new RequestType<ModelChoice & { environment: NodeJS.ProcessEnv }, { path: string }, void>("pull");
export const LOCATE = new RequestType<{ model: string }, string, void>("locate");
export const REMOVE = new RequestType<{ model: string }, void, void>("remove");
export const FORGET = new RequestType<{ conversation: string }, void, void>("forget");
/** What loading would take, without loading. */
export const PLAN = new RequestType<ModelChoice, MemoryPlan, void>("plan");
export const LOAD = new RequestType<ModelChoice, { context: number; format: string }, void>("load");
export const TOKENIZE = new RequestType<{ model: string; text: string }, number[], void>("tokenize");
/** The roles that an installed model has a prompt format for, without loading it. */
export const ROLES_OF = new RequestType<{ model: string }, Role[], void>("rolesOf");
export const GENERATE = new RequestType<GenerationRequest, Generation, void>("generate");
export const CHAT = new RequestType<ChatRequest & ModelChoice & { job: number }, Reply, void>("chat");

export const OUTPUT = new NotificationType<Output & { job: number }>("output");
export const PART = new NotificationType<{ job: number; part: ReplyPart }>("part");
/** With no `progress`, the work that was reported is over. */
export const PROGRESS = new NotificationType<{ progress?: Progress }>("progress");
