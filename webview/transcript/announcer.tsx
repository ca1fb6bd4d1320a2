import { useSignal, useSignalEffect } from "@preact/signals";
import type { VNode } from "preact";
import { useRef } from "preact/hooks";
import { conversation, isBusy, lastTurn } from "../state.ts";
import { endingOf } from "./ending.ts";

/** Tells a screen reader that an answer has begun, and reads it once it is whole. */
export function Announcer(): VNode {
  const words = useSignal("");
  const awaited = useRef<string | undefined>(undefined);
  useSignalEffect(() => {
    const id = conversation.value?.id;
    const answer = lastTurn.peek()?.answer;
    if (isBusy.value) words.value = "Answering";
    else if (answer && awaited.current === id) words.value = `${endingOf(answer)?.words ?? "Answered."} ${answer.text}`;
    else words.value = "";
    awaited.current = isBusy.value ? id : undefined;
  });
  return (
    <div class="for-screen-readers" role="status">
      {words.value}
    </div>
  );
}
