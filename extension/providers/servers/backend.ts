import type {
  ChatRequest,
  GenerationRequest,
  Hole,
  Output,
  Reply,
  ReplyPart,
} from "../../../engine/service/protocol.ts";
import type { Layout } from "../../../engine/text/infill.ts";
import type { Call, Http } from "./http/http.ts";

/** One kind of server. */
export interface Dialect {
  models(http: Http, call: Call): Promise<string[]>;
  open(http: Http, wanted: { model?: string; context?: number }, call: Call): Promise<Backend>;
}

/** A model on a server. Its streams end with a step that has `finish`, unless they were cut. */
export interface Backend {
  model: string;
  context?: number;
  /** The layout of a hole's prompt. A "native" one is the server's own. */
  format: Layout | "native";
  /** Whether requests may cost money, or count against a rate. */
  isMetered: boolean;
  /** Whether `complete` obeys `opening`. */
  steers: boolean;
  /** The host to which the server passes requests on. */
  forwardsTo?: string;
  /** Whether the server still runs this model. Ids from one vocabulary would be nonsense to another. */
  isCurrent?(call: Call): Promise<boolean>;
  complete(request: CompletionRequest, call: Call): AsyncIterable<CompletionStep>;
  chat(request: ChatRequest, call: Call): AsyncIterable<ChatStep>;
}

export interface CompletionRequest extends Pick<GenerationRequest, "maxTokens"> {
  prompt: string | Hole;
  sampling: { temperature: number; seed?: number };
  /** The output must begin with `text`, and go on with one of `names` if there are any. */
  opening?: { text: string; names?: string[] };
}

export interface CompletionStep extends Counts {
  output?: Omit<Output, "usage">;
  finish?: "end" | "limit";
}

export interface ChatStep extends Counts {
  parts: ReplyPart[];
  finish?: Reply["finish"];
}

/** The totals so far, in the steps where the server tells them. */
export type Counts = Omit<Reply, "finish">;

export function latestCounts(earlier: Counts, step: Counts): Counts {
  return {
    promptTokens: step.promptTokens ?? earlier.promptTokens,
    computedTokens: step.computedTokens ?? earlier.computedTokens,
    outputTokens: step.outputTokens ?? earlier.outputTokens,
  };
}
