import { isFollowing } from "../state.ts";

/** How near to the end, in pixels, counts as being there. */
const SLACK = 4;

/** Keeps the end of `scroller` in view for as long as the user stays there. Returns what stops that. */
export function followEnd(scroller: HTMLElement): () => void {
  const content = scroller.firstElementChild as HTMLElement;
  let top = scroller.scrollTop;
  /** What the user is clicking or selecting must not move away. */
  let isPressed = false;

  const isAtEnd = (): boolean => scroller.scrollHeight - scroller.scrollTop - scroller.clientHeight < SLACK;
  const toEnd = (): void => {
    if (!isFollowing.peek() || isPressed) return;
    scroller.scrollTop = scroller.scrollHeight;
    top = scroller.scrollTop;
  };
  const onResize = (): void => {
    if (isAtEnd()) isFollowing.value = true;
    toEnd();
  };
  // Growth moves the end away too, so only a move upwards means that the user has left.
  const onScroll = (): void => {
    if (scroller.scrollTop < top && !isAtEnd()) isFollowing.value = false;
    if (scroller.scrollTop > top && isAtEnd()) isFollowing.value = true;
    top = scroller.scrollTop;
  };
  // A wheel's first step is so small that the next token would undo it.
  const onWheel = ({ deltaX, deltaY }: WheelEvent): void => {
    if (-deltaY > Math.abs(deltaX) && scroller.scrollTop > 0) isFollowing.value = false;
  };
  const onRelease = (): void => {
    if (isPressed && !document.getSelection()!.isCollapsed && !isAtEnd()) isFollowing.value = false;
    isPressed = false;
    toEnd();
  };

  const stopped = new AbortController();
  const options = { signal: stopped.signal, passive: true };
  scroller.addEventListener("scroll", onScroll, options);
  scroller.addEventListener("wheel", onWheel, options);
  content.addEventListener("pointerdown", ({ button }) => (isPressed = button === 0), options);
  for (const type of ["pointerup", "pointercancel", "blur"]) addEventListener(type, onRelease, options);
  const sizes = new ResizeObserver(onResize);
  for (const element of [scroller, content]) sizes.observe(element);
  const unsubscribe = isFollowing.subscribe(toEnd);
  return () => {
    stopped.abort();
    sizes.disconnect();
    unsubscribe();
  };
}
