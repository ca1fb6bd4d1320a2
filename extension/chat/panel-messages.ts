// All that passes between the panel and the extension. The panel holds no state but the draft and what is unfolded.
import type { Attachment, Suggestion } from "./mentions/mention.ts";

export type { Attachment, Suggestion };

export interface AnswerView {
  /** "checking" is the moderation of a question or an answer, and "withheld" its veto. "cut" is a limit of tokens. */
  state: "waiting" | "writing" | "checking" | "done" | "stopped" | "cut" | "failed" | "withheld";
  /** Markdown. */
  text: string;
  reasoning: string;
  model: string;
  /** Why it failed, was cut or was withheld, or what the model no longer sees. */
  notice?: string;
  /** The strings in `text`, such as "src/app.ts:12", that name a file of the workspace. */
  links?: string[];
  usage?: { promptTokens?: number; computedTokens?: number; outputTokens?: number; tokensPerSecond?: number };
}

export interface TurnView {
  /** As it was typed. */
  question: string;
  /** Their texts can be large, so the panel gets none, and asks for one to be opened. */
  attachments: Omit<Attachment, "text" | "paths">[];
  answer: AnswerView;
}

export interface HistoryEntry {
  id: string;
  title: string;
  /** Milliseconds since 1970. */
  updated: number;
  turns: number;
  /** The words around what a search found. */
  excerpt?: string;
}

export type ModelView =
  | { state: "unknown" }
  /** `offer` is what "setUp" would download. */
  | { state: "missing"; offer?: { name: string; size: string; licence: string }; problem?: string }
  /** `place` is "GPU", "CPU" or a server's host. With `leavesTo`, code leaves this machine. */
  | { state: "ready"; name: string; place: string; leavesTo?: string; isStarter?: boolean };

export interface PanelStatus {
  model: ModelView;
  /** In tokens. A server may not tell its `size`. */
  context?: { used: number; size?: number };
  /** A download, a load or a prefill. */
  progress?: { label: string; fraction: number };
  /** Of the answer that is being written. */
  tokensPerSecond?: number;
}

export type ToPanel =
  | { type: "conversation"; id: string; title: string; turns: TurnView[] }
  /** Takes the place of the turn at `index`, or follows the last. */
  | { type: "turn"; index: number; turn: TurnView }
  /** More of the last turn's answer. */
  | { type: "part"; kind: "text" | "reasoning"; text: string }
  | { type: "status"; status: PanelStatus }
  | { type: "history"; query: string; entries: HistoryEntry[] }
  | { type: "suggestions"; typed: string; suggestions: Suggestion[] }
  /** From a command. With `insert`, that is added to the draft. Either page takes the focus. */
  | { type: "show"; page: "chat" | "history"; insert?: string };

export type FromPanel =
  /** The page has loaded, and needs the conversation and the status. */
  | { type: "ready" }
  /** With `from`, the question takes the place of that turn and all later ones: a retry, or an edit. */
  | { type: "ask"; question: string; from?: number }
  | { type: "stop" }
  | { type: "suggest"; typed: string }
  | { type: "showAttachment"; turn: number; index: number }
  /** One of an answer's `links`. */
  | { type: "openFile"; link: string }
  /** `info` is what follows the block's opening fence. */
  | { type: "code"; action: "copy" | "insert" | "apply"; code: string; info: string; turn: number }
  | { type: "copy"; text: string }
  | { type: "chooseModel" | "setUp" | "new" }
  /** An empty query lists all. */
  | { type: "search"; query: string }
  | { type: "open" | "delete" | "export"; id: string }
  | { type: "rename"; id: string; title: string };
