// What the extension has told the panel. Each turn is a signal of its own, so that a token reaches no other turn.
import { computed, signal, type Signal } from "@preact/signals";
import type { AnswerView, PanelStatus, ToPanel, TurnView } from "../extension/chat/panel-messages.ts";
import { savedDraft, send } from "./host.ts";

type Told<Type> = Extract<ToPanel, { type: Type }>;

export const conversation = signal<{ id: string; turns: Signal<TurnView>[] } | undefined>();
export const status = signal<PanelStatus>({ model: { state: "unknown" } });
export const found = signal<Told<"history"> | undefined>();
export const suggested = signal<Told<"suggestions"> | undefined>();
/** Each new object sends the focus to that page's text box. */
export const shown = signal<{ page: "chat" | "history" }>({ page: "chat" });
export const draft = signal(savedDraft.read());
/** The index of the turn whose question is being edited. */
export const editing = signal<number | undefined>();
/** Whether the transcript keeps its end in view. */
export const isFollowing = signal(true);

export const lastTurn = computed(() => conversation.value?.turns.at(-1)?.value);
export const isBusy = computed(() => lastTurn.value !== undefined && isUnfinished(lastTurn.value.answer));

draft.subscribe(savedDraft.write);

export function isUnfinished({ state }: AnswerView): boolean {
  return state === "waiting" || state === "writing" || state === "checking";
}

export function show(page: "chat" | "history"): void {
  shown.value = { page };
}

/** With `from`, the question takes the place of that turn and all later ones. */
export function ask(question: string, from?: number): void {
  send({ type: "ask", question, ...(from !== undefined && { from }) });
  editing.value = undefined;
  isFollowing.value = true;
  show("chat");
}

export function edit(index: number): void {
  editing.value = index;
  isFollowing.value = false;
}

export function addToDraft(text: string): void {
  draft.value += (/\S$/.test(draft.value) ? " " : "") + text;
}

export function receive(message: ToPanel): void {
  switch (message.type) {
    case "conversation":
      if (message.id !== conversation.value?.id) isFollowing.value = true;
      editing.value = undefined;
      conversation.value = { id: message.id, turns: message.turns.map((turn) => signal(turn)) };
      break;
    case "turn":
      putTurn(message.index, message.turn);
      break;
    case "part":
      extendAnswer(message);
      break;
    case "status":
      status.value = message.status;
      break;
    case "history":
      found.value = message;
      break;
    case "suggestions":
      suggested.value = message;
      break;
    case "show":
      if (message.insert !== undefined) addToDraft(message.insert);
      show(message.page);
  }
}

function putTurn(index: number, turn: TurnView): void {
  const current = conversation.value;
  const place = current?.turns[index];
  if (place) place.value = turn;
  else if (current) conversation.value = { ...current, turns: [...current.turns, signal(turn)] };
}

function extendAnswer({ kind, text }: Told<"part">): void {
  const turn = conversation.value?.turns.at(-1);
  if (!turn) return;
  const { answer } = turn.value;
  const state = answer.state === "waiting" ? "writing" : answer.state;
  turn.value = { ...turn.value, answer: { ...answer, state, [kind]: answer[kind] + text } };
}
