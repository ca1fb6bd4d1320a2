import { useSignal } from "@preact/signals";
import type { ComponentChildren, VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";

/** A guess, for the scroll bar. */
const TURN_PIXELS = 400;

interface Props {
  /** How many there are among the children. */
  turns: number;
  /** The conversation's end, which is always rendered. */
  isLast: boolean;
  children: ComponentChildren;
}

/** Renders its children once it has come near the view. While it is far, the browser skips their layout. */
export function WhenNear({ turns, isLast, children }: Props): VNode {
  const element = useRef<HTMLDivElement>(null);
  // A screen reader can jump anywhere.
  const wasNear = useSignal(isLast || document.body.classList.contains("vscode-using-screen-reader"));
  useLayoutEffect(() => {
    element.current!.addEventListener("contentvisibilityautostatechange", (event) => {
      if (!(event as ContentVisibilityAutoStateChangeEvent).skipped) wasNear.value = true;
    });
  }, []);

  const height = `${turns * TURN_PIXELS}px`;
  return (
    <div
      ref={element}
      style={{ contentVisibility: isLast ? "visible" : "auto", containIntrinsicHeight: `auto ${height}` }}
    >
      {wasNear.value || isLast ? children : <div class="unseen" style={{ height }} />}
    </div>
  );
}
