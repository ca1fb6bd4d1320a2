import { effect, signal } from "@preact/signals";
import type { VNode } from "preact";
import type { AnswerView } from "../../extension/chat/panel-messages.ts";
import { parse, type Tree } from "../markdown/parse.ts";
import { conversation, isBusy, lastTurn } from "../state.ts";
import { endingOf } from "./ending.ts";

const words = signal("");
/** The conversation whose answer is on its way. */
let awaitedIn: string | undefined;

effect(() => {
  const id = conversation.value?.id;
  const answer = lastTurn.peek()?.answer;
  if (isBusy.value) words.value = "Answering";
  else words.value = answer && awaitedIn === id ? announcementOf(answer) : "";
  awaitedIn = isBusy.value ? id : undefined;
});

/** Tells a screen reader that an answer has begun, and reads it once it is whole. */
export function Announcer(): VNode {
  return (
    <div class="for-screen-readers" role="status">
      {words.value}
    </div>
  );
}

function announcementOf(answer: AnswerView): string {
  const text = answer.state === "stopped" ? "" : parse(answer.text).map(spoken).join("");
  return `${endingOf(answer)?.words ?? "Answered."} ${text}`.trim();
}

/** Without Markdown's signs. Code is better read line by line, in its place. */
function spoken({ token, children }: Tree): string {
  if (token.type === "fence" || token.type === "code_block") return "Code block. ";
  if (children.length === 0) return token.tag === "br" ? " " : token.content;
  return children.map(spoken).join("") + (token.type === "inline" ? " " : "");
}
