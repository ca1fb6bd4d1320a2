import { useSignal } from "@preact/signals";
import type { ComponentChildren, VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";

/** A guess, for the scroll bar. */
const TURN_PIXELS = 400;
/** A group comes sooner, since the turns in it need further frames to follow. */
const [TURN_MARGIN, GROUP_MARGIN] = ["250% 0px", "600% 0px"];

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
  const isNear = useSignal(false);
  useLayoutEffect(() => {
    // The browser's own idea of near has no margin inside a scroller, so sizes would change in plain sight.
    const margin = { root: element.current!.closest(".scroller"), rootMargin: turns > 1 ? GROUP_MARGIN : TURN_MARGIN };
    const observer = new IntersectionObserver((entries) => (isNear.value = entries.at(-1)!.isIntersecting), margin);
    observer.observe(element.current!);
    return () => observer.disconnect();
  }, []);

  const isShown = isNear.value || isLast;
  // A screen reader can jump anywhere.
  const isRendered = useRef(document.body.classList.contains("vscode-using-screen-reader"));
  isRendered.current ||= isShown;
  const style = {
    contentVisibility: isShown ? "visible" : "auto",
    containIntrinsicHeight: `auto ${turns * TURN_PIXELS}px`,
  };
  return isRendered.current ? (
    <div ref={element} style={style}>
      {children}
    </div>
  ) : (
    <div ref={element} class="unseen" style={{ height: `${turns * TURN_PIXELS}px` }} />
  );
}
