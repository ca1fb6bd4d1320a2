import { randomUUID } from "node:crypto";
import type { ChatRequest, Reply } from "../../engine/service/protocol.ts";
import { unlessAborted } from "../providers/unless-aborted.ts";
import type { Workspace } from "../workspace/workspace.ts";
import type { ChatModel } from "./chat-model.ts";
import type { Conversation } from "./history/conversation.ts";
import type { Answer, ChatRecord } from "./history/records.ts";
import type { Turn } from "./history/transcript.ts";
import { FileNames } from "./links.ts";
import type { Mentions } from "./mentions/mention.ts";
import { objectionTo } from "./moderation.ts";
import type { TurnView } from "./panel-messages.ts";
import { compose, type Composed } from "./prompt/compose.ts";
import { isAnswered } from "./prompt/messages.ts";
import { mentionsFor } from "./prompt/retry.ts";
import { ReplyDraft } from "./reply-draft.ts";
import { samplingFor } from "./sampling.ts";
import { viewOf } from "./turn-view.ts";

/** A kill loses at most this much of an answer. */
const SAVE_EVERY_MS = 1000;

export interface Guardrails {
  isSafe: boolean;
  isModerated: boolean;
}

export interface ExchangeOptions extends Guardrails, Partial<Pick<ChatRequest, "maxTokens" | "sampling">> {
  model(): Promise<ChatModel>;
  workspace: Workspace;
  mentions: Pick<Mentions, "attach">;
  /** For a conversation that has no answer yet. By default, the model's own. */
  system?: string;
  /** The turns that the question takes the place of. */
  replaces?: readonly Turn[];
  /** Told when `view` has changed, other than by a part. */
  onChange?(): void;
  /** Never called under moderation, where the text comes with the last change. */
  onPart?(kind: "text" | "reasoning", text: string): void;
}

/** One question on its way to an answer. Whatever happens, the conversation gets the question and how it ended. */
export class Exchange {
  readonly turn: Turn;
  readonly draft = new ReplyDraft();
  readonly notices = new Set<string>();
  /** Never rejects. */
  readonly ended: Promise<Answer>;
  /** Why it failed, if it did. */
  error?: Error;
  private state: "waiting" | "writing" | "checking" = "waiting";
  private modelName: string = "";
  private mayShow: boolean;
  private readonly stopping = new AbortController();

  constructor(
    private readonly conversation: Conversation,
    question: string,
    private readonly options: ExchangeOptions,
  ) {
    this.mayShow = !options.isModerated;
    const replaces = (options.replaces ?? []).map(({ id }) => id);
    void this.save({ type: "question", turn: randomUUID(), time: Date.now(), text: question, replaces });
    this.turn = conversation.turns.at(-1)!;
    this.ended = this.run();
  }

  get view(): TurnView {
    const view = viewOf(this.turn);
    const notice = [...this.notices].join(" ") || undefined;
    const answer = this.turn.answer ? view.answer : { state: this.state, ...this.shown, model: this.modelName };
    return { ...view, answer: { ...answer, notice } };
  }

  stop(): void {
    this.stopping.abort();
  }

  private get shown(): Pick<Answer, "text" | "reasoning"> {
    return this.mayShow ? { text: this.draft.text, reasoning: this.draft.reasoning } : { text: "", reasoning: "" };
  }

  private async run(): Promise<Answer> {
    const { signal } = this.stopping;
    const outcome = await this.answer(signal).catch((error: Error): Pick<Answer, "state"> => {
      if (signal.aborted) return { state: "stopped" };
      // A change of settings or keys closes a server's requests.
      this.error = error.name === "AbortError" ? new Error("The model was changed meanwhile. Ask again.") : error;
      this.notices.add(this.error.message);
      return { state: "failed" };
    });
    await this.savePiece();
    const links = await new FileNames(this.options.workspace, this.conversation.turns).linksIn(this.shown.text);
    const { notice } = this.view.answer;
    const [turn, time, model] = [this.turn.id, Date.now(), this.modelName];
    const answer: Answer = { type: "answer", turn, time, ...outcome, ...this.shown, model, notice, links };
    await this.save(answer);
    this.options.onChange?.();
    return answer;
  }

  private async answer(signal: AbortSignal): Promise<Pick<Answer, "state" | "usage">> {
    // A download, a load or an index goes on after a stop, since the next question will need it.
    const model = await unlessAborted(this.options.model(), signal);
    this.modelName = model.name;
    if (await this.isVetoed("question", this.turn.question, model)) return { state: "withheld" };

    const { prompt, notices, ...request } = await unlessAborted(this.compose(model), signal);
    for (const notice of notices) this.notices.add(notice);
    void this.save({ type: "prompt", turn: this.turn.id, ...prompt });
    this.enter("waiting");

    const { finish, ...counts } = await this.write(model, request, signal);
    const usage = { ...counts, tokensPerSecond: this.draft.tokensPerSecond(counts.outputTokens) };
    const { reasoning, text } = this.draft;
    if (await this.isVetoed("answer", `${reasoning}\n\n${text}`.trim(), model)) return { state: "withheld" };
    this.mayShow = true;
    if (finish === "limit") this.notices.add("The answer was cut short, at its limit of tokens.");
    return { state: finish === "limit" ? "cut" : "done", usage };
  }

  private async compose(model: ChatModel): Promise<Composed> {
    const { turn, conversation, options } = this;
    const earlier = conversation.turns.filter((it) => it !== turn);
    const mentions = mentionsFor(this.retried, model, options);
    return compose({ ...options, question: turn.question, earlier, model, mentions });
  }

  /** The turn that asked the same, if this is a retry. */
  private get retried(): Turn | undefined {
    const [replaced] = this.options.replaces ?? [];
    return replaced?.question === this.turn.question ? replaced : undefined;
  }

  private async write(model: ChatModel, request: ChatRequest, signal: AbortSignal): Promise<Reply> {
    const { retried } = this;
    const isTurnedDown = retried !== undefined && isAnswered(retried) && retried.answer?.state !== "failed";
    const { maxTokens = request.maxTokens, sampling = samplingFor(model.name, isTurnedDown) } = this.options;
    const saving = setInterval(() => void this.savePiece(), SAVE_EVERY_MS);
    const reply = model.provider.chat(
      { ...request, maxTokens, sampling, conversation: this.conversation.id, isOneOff: !this.conversation.isSaved },
      (part) => {
        if (part.kind === "call" || signal.aborted) return;
        if (this.state !== "writing") this.enter("writing");
        this.draft.add(part);
        if (this.mayShow) this.options.onPart?.(part.kind, part.text);
      },
      signal,
    );
    return unlessAborted(reply, signal).finally(() => clearInterval(saving));
  }

  private async isVetoed(what: "question" | "answer", text: string, { provider }: ChatModel): Promise<boolean> {
    if (!this.options.isModerated) return false;
    this.enter("checking");
    const { signal } = this.stopping;
    const objection = await unlessAborted(objectionTo(text, provider, signal), signal);
    if (objection !== undefined) this.notices.add(`Moderation withheld the ${what}: ${objection}.`);
    return objection !== undefined;
  }

  private enter(state: Exchange["state"]): void {
    this.state = state;
    this.options.onChange?.();
  }

  private async savePiece(): Promise<void> {
    const piece = this.mayShow && this.draft.nextPiece(this.turn.id);
    if (piece) await this.save(piece);
  }

  /** An answer is worth having even if it cannot be saved. */
  private save(record: ChatRecord): Promise<void> {
    return this.conversation.add(record).catch(({ message }: Error) => void this.notices.add(message));
  }
}
