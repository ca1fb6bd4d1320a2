import { show } from "../state.ts";

/** Moves the focus by a question or an answer. The text box comes after the last of them. */
export function focusMessage(by: 1 | -1): void {
  const messages = [...document.querySelectorAll<HTMLElement>("article, .unseen")];
  const here = document.activeElement?.closest("article");
  const index = (here ? messages.indexOf(here) : messages.length) + by;
  if (index >= messages.length) return show("chat");
  const next = messages[index];
  next?.scrollIntoView({ block: "nearest" });
  // Being in view gets it rendered.
  if (next?.matches(".unseen")) requestAnimationFrame(() => focusMessage(by));
  else next?.focus({ preventScroll: true });
}
