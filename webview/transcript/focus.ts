import { show } from "../state.ts";

/** Moves the focus by a question or an answer. The text box comes after the last of them. */
export function focusMessage(by: 1 | -1): void {
  const messages = [...document.querySelectorAll("article")];
  const here = document.activeElement?.closest("article");
  const index = (here ? messages.indexOf(here) : messages.length) + by;
  if (index >= messages.length) return show("chat");
  messages[index]?.focus({ preventScroll: true });
  messages[index]?.scrollIntoView({ block: "nearest" });
}
