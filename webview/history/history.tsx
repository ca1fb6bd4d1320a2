import "./history.css";
import { useSignal } from "@preact/signals";
import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { IconButton } from "../controls/buttons.tsx";
import { onKeys } from "../controls/keys.ts";
import { send } from "../host.ts";
import { found, show, shown } from "../state.ts";
import { Entry, open } from "./entry.tsx";

export function History(): VNode {
  const query = useSignal("");
  const box = useRef<HTMLInputElement>(null);
  const page = useRef<HTMLElement>(null);
  useLayoutEffect(() => send({ type: "search", query: query.value }), [query.value, shown.value]);
  useLayoutEffect(() => box.current!.focus(), [shown.value]);

  const move = (by: number) => (): void => {
    const stops = [box.current!, ...page.current!.querySelectorAll<HTMLElement>(".entry > .open")];
    const here = stops.findIndex((stop) => stop.parentElement!.contains(document.activeElement));
    stops[here + by]?.focus();
  };
  const back = (): void => show("chat");
  const { entries, query: answered } = found.value ?? {};
  const openFirst = (): void => void (answered === query.value && entries?.[0] && open(entries[0].id));
  return (
    <section
      ref={page}
      class="page history"
      aria-label="History"
      onKeyDown={onKeys({ Escape: back, ArrowDown: move(1), ArrowUp: move(-1) })}
    >
      <div class="search">
        <IconButton icon="arrow-left" label="Back to the conversation" shortcut="Escape" onClick={back} />
        <input
          ref={box}
          class="input"
          role="searchbox"
          dir="auto"
          aria-label="Search conversations"
          placeholder="Search conversations"
          onInput={({ currentTarget }) => (query.value = currentTarget.value)}
          onKeyDown={onKeys({ Enter: openFirst })}
        />
      </div>
      <p class="nothing" role="status">
        {entries?.length === 0 && (answered ? "No conversation matches." : "No conversations yet.")}
      </p>
      <ul aria-label="Conversations">
        {entries?.map((entry) => (
          <Entry key={entry.id} entry={entry} onGone={() => box.current!.focus()} />
        ))}
      </ul>
    </section>
  );
}
