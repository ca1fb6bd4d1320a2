import { useSignal, type Signal } from "@preact/signals";
import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { TurnView } from "../../extension/chat/panel-messages.ts";
import { Answer } from "./answer.tsx";
import { Question } from "./question.tsx";

interface Props {
  turn: Signal<TurnView>;
  index: number;
  isLast: boolean;
}

/** An answer is first rendered when it comes near the view, so a long conversation opens as fast as a short one. */
export function Turn({ turn, index, isLast }: Props): VNode {
  const element = useRef<HTMLDivElement>(null);
  const wasNear = useSignal(isLast);
  useLayoutEffect(() => {
    element.current!.addEventListener("contentvisibilityautostatechange", (event) => {
      if (!(event as ContentVisibilityAutoStateChangeEvent).skipped) wasNear.value = true;
    });
  }, []);

  const { question, attachments, answer } = turn.value;
  return (
    <div ref={element} class="turn">
      <Question question={question} attachments={attachments} index={index} />
      {wasNear.value || isLast ? (
        <Answer answer={answer} question={question} index={index} isLast={isLast} />
      ) : (
        <article class="answer unseen" aria-label={`Answer ${index + 1}`} tabIndex={-1} />
      )}
    </div>
  );
}
