import "./transcript.css";
import type { Signal } from "@preact/signals";
import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { TurnView } from "../../extension/chat/panel-messages.ts";
import { IconButton } from "../controls/buttons.tsx";
import { onKeys } from "../controls/keys.ts";
import { isFollowing, show } from "../state.ts";
import { focusMessage } from "./focus.ts";
import { followEnd } from "./follow.ts";
import { Turn } from "./turn.tsx";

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
          {turns.map((turn, index) => (
            <Turn key={index} turn={turn} index={index} isLast={index === turns.length - 1} />
          ))}
        </div>
      </section>
      <ToEnd />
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
