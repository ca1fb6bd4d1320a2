import pLimit from "p-limit";
import { Exchange, type ExchangeOptions, type Guardrails } from "./exchange.ts";
import type { Conversation } from "./history/conversation.ts";
import type { History } from "./history/history.ts";
import { replyOf, type Turn } from "./history/transcript.ts";
import type { PanelStatus, ToPanel, TurnView } from "./panel-messages.ts";
import { isAnswered } from "./prompt/messages.ts";
import { viewOf } from "./turn-view.ts";

export interface ChatOptions extends Pick<ExchangeOptions, "model" | "workspace" | "system" | "maxTokens"> {
  history: History;
  /** These two are called as each question is asked. */
  mentions(): ExchangeOptions["mentions"];
  guardrails(): Guardrails;
  /** Gets the messages of the types "conversation", "turn" and "part". */
  post(message: ToPanel): void;
}

/** The conversation that a window shows. It outlives the panel's page, which asks for all of it when it loads. */
export class Chat {
  private running?: Exchange;
  /** Held until an answer has begun, and not until it ends. */
  private readonly inOrder = pLimit(1);

  constructor(
    public conversation: Conversation,
    private readonly options: ChatOptions,
  ) {}

  get isAnswering(): boolean {
    return this.running !== undefined;
  }

  /** The size of the context is known only once `model` has been asked. */
  measures(model: string | undefined): Pick<PanelStatus, "context" | "tokensPerSecond"> {
    const { running } = this;
    const turn = running?.turn.prompt ? running.turn : this.conversation.turns.findLast(isAnswered);
    if (!turn?.prompt) return { context: { used: 0 } };
    const { promptTokens = turn.prompt.tokens, outputTokens } = turn.answer?.usage ?? {};
    const written = outputTokens ?? (turn === running?.turn ? running.draft.tokens : replyOf(turn).tokens.length);
    const size = turn.prompt.model === model ? turn.prompt.context : undefined;
    return { context: { used: promptTokens + written, size }, tokensPerSecond: running?.draft.tokensPerSecond() };
  }

  show(): void {
    const { id, title, turns } = this.conversation;
    this.options.post({ type: "conversation", id, title, turns: turns.map((turn) => this.viewOf(turn)) });
  }

  /** Stops the answer before it, if need be. With `from`, it takes the place of that turn and all later ones. */
  async ask(question: string, from?: number): Promise<Exchange> {
    // The turns that the user saw, before any of another window's are taken in.
    const { conversation } = this;
    const replaces = from === undefined ? [] : conversation.turns.slice(from);
    const exchange = await this.inOrder(async () => {
      if (from !== undefined && conversation !== this.conversation)
        throw new Error("The question was for the conversation that you have left. Send it again to ask it here.");
      // After a double click, that is the first retry.
      if (from !== undefined && this.running) replaces.push(this.running.turn);
      await this.finish();
      const hasChanged = await this.catchUp();
      const exchange = this.start(question, replaces);
      if (hasChanged || replaces.length > 0 || this.conversation.turns.length === 1) this.show();
      else this.showTurn(exchange);
      return exchange;
    });
    await exchange.ended;
    return exchange;
  }

  stop(): Promise<void> {
    return this.inOrder(() => this.finish());
  }

  /** Goes to a stored conversation, or with no `id` to a new one. */
  open(id?: string): Promise<void> {
    return this.inOrder(async () => {
      const { history } = this.options;
      if (id !== this.conversation.id) {
        const next = await (id === undefined ? history.begin() : history.open(id));
        await this.finish();
        this.conversation = next;
      }
      this.show();
    });
  }

  /** Shows what other windows and terminals have done to the conversation. */
  refresh(): Promise<void> {
    return this.inOrder(async () => {
      if (!this.running && (await this.catchUp())) this.show();
    });
  }

  private start(question: string, replaces: Turn[]): Exchange {
    const exchange: Exchange = new Exchange(this.conversation, question, {
      ...this.options,
      ...this.options.guardrails(),
      mentions: this.options.mentions(),
      replaces,
      onChange: () => {
        if (exchange.turn.answer) this.running = undefined;
        this.showTurn(exchange);
      },
      onPart: (kind, text) => this.options.post({ type: "part", kind, text }),
    });
    return (this.running = exchange);
  }

  private async finish(): Promise<void> {
    this.running?.stop();
    await this.running?.ended;
  }

  /** Gives whether anything has changed. A new conversation takes the place of one that was deleted. */
  private async catchUp(): Promise<boolean> {
    const stamp = ({ id, title, updated, turns }: Conversation): string => [id, title, updated, turns.length].join();
    const before = stamp(this.conversation);
    if (!(await this.conversation.refresh())) this.conversation = await this.options.history.begin();
    return stamp(this.conversation) !== before;
  }

  private showTurn({ turn, view }: Exchange): void {
    this.options.post({ type: "turn", index: this.conversation.turns.lastIndexOf(turn), turn: view });
  }

  private viewOf(turn: Turn): TurnView {
    return turn === this.running?.turn ? this.running.view : viewOf(turn);
  }
}
