import { isFollowing } from "../state.ts";

/** How near to the end, in pixels, counts as being there. */
const SLACK = 4;

/** Keeps the end of `scroller` in view for as long as the user stays there. Returns what stops that. */
export function followEnd(scroller: HTMLElement): () => void {
  const toEnd = (): void => {
    if (!isFollowing.peek()) return;
    scroller.scrollTop = scroller.scrollHeight;
    top = scroller.scrollTop;
  };
  let top = scroller.scrollTop;
  const stopped = new AbortController();
  const options = { signal: stopped.signal, passive: true };

  // Growth moves the end away too, so only a move upwards means that the user has left.
  const onScroll = (): void => {
    const isAtEnd = scroller.scrollHeight - scroller.scrollTop - scroller.clientHeight < SLACK;
    if (scroller.scrollTop < top && !isAtEnd) isFollowing.value = false;
    if (scroller.scrollTop > top && isAtEnd) isFollowing.value = true;
    top = scroller.scrollTop;
  };
  // A wheel's first step is so small that the next token would undo it.
  const onWheel = ({ deltaX, deltaY }: WheelEvent): void => {
    if (-deltaY > Math.abs(deltaX) && scroller.scrollTop > 0) isFollowing.value = false;
  };
  scroller.addEventListener("scroll", onScroll, options);
  scroller.addEventListener("wheel", onWheel, options);

  const sizes = new ResizeObserver(toEnd);
  for (const element of [scroller, scroller.firstElementChild!]) sizes.observe(element);
  const unsubscribe = isFollowing.subscribe(toEnd);
  return () => {
    stopped.abort();
    sizes.disconnect();
    unsubscribe();
  };
}
