import "./transcript.css";
import type { Signal } from "@preact/signals";
import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { TurnView } from "../../extension/chat/panel-messages.ts";
import { IconButton } from "../controls/buttons.tsx";
import { onKeys } from "../controls/keys.ts";
import { isFollowing, show } from "../state.ts";
import { Answer } from "./answer.tsx";
import { focusMessage } from "./focus.ts";
import { followEnd } from "./follow.ts";
import { Question } from "./question.tsx";
import { WhenNear } from "./when-near.tsx";

/** Each element that is watched costs a little in every frame, so far turns are watched in groups. */
const GROUP = 32;

const KEYS = onKeys({
  "Ctrl+ArrowUp": () => focusMessage(-1),
  "Ctrl+ArrowDown": () => focusMessage(1),
  Escape: () => show("chat"),
});

export function Transcript({ turns }: { turns: Signal<TurnView>[] }): VNode {
  const scroller = useRef<HTMLElement>(null);
  useLayoutEffect(() => followEnd(scroller.current!), []);
  return (
    <div class="transcript">
      <section ref={scroller} class="scroller" aria-label="Conversation" tabIndex={0} onKeyDown={KEYS}>
        <div>
          {Array.from({ length: Math.ceil(turns.length / GROUP) }, (_, group) => (
            <Group turns={turns} first={group * GROUP} />
          ))}
        </div>
      </section>
      <ToEnd />
    </div>
  );
}

function Group({ turns, first }: { turns: Signal<TurnView>[]; first: number }): VNode {
  const own = turns.slice(first, first + GROUP);
  return (
    <WhenNear turns={own.length} isLast={own.at(-1) === turns.at(-1)}>
      {own.map((turn, index) => (
        <WhenNear turns={1} isLast={turn === turns.at(-1)}>
          <Turn turn={turn} index={first + index} isLast={turn === turns.at(-1)} />
        </WhenNear>
      ))}
    </WhenNear>
  );
}

function Turn({ turn, index, isLast }: { turn: Signal<TurnView>; index: number; isLast: boolean }): VNode {
  const { question, attachments, answer } = turn.value;
  return (
    <div class={isLast ? "turn" : "turn earlier"}>
      <Question question={question} attachments={attachments} index={index} />
      <Answer answer={answer} question={question} index={index} isLast={isLast} />
    </div>
  );
}

function ToEnd(): VNode | null {
  if (isFollowing.value) return null;
  const follow = (): void => {
    isFollowing.value = true;
    show("chat");
  };
  return <IconButton icon="arrow-down" label="Go to the end" onClick={follow} />;
}
