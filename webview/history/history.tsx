import "./history.css";
import { useSignal } from "@preact/signals";
import type { TargetedEvent, VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { IconButton } from "../controls/buttons.tsx";
import { onKeys } from "../controls/keys.ts";
import { send } from "../host.ts";
import { found, show, shown } from "../state.ts";
import { Entry, open } from "./entry.tsx";

/** Thousands at once would make each letter of a search slow. */
const BATCH = 100;

export function History(): VNode {
  const query = useSignal("");
  const limit = useSignal(BATCH);
  const box = useRef<HTMLInputElement>(null);
  const page = useRef<HTMLElement>(null);
  useLayoutEffect(() => send({ type: "search", query: query.value }), [query.value, shown.value]);
  useLayoutEffect(() => box.current!.focus(), [shown.value]);

  const move = (by: number) => (): void => {
    const stops = [box.current!, ...page.current!.querySelectorAll<HTMLElement>(".entry > .open")];
    const here = stops.findIndex((stop) => stop.parentElement!.contains(document.activeElement));
    stops[here + by]?.focus();
  };
  const extend = ({ currentTarget: list }: TargetedEvent<HTMLElement>): void => {
    const isNearEnd = list.scrollHeight - list.scrollTop < 3 * list.clientHeight;
    if (isNearEnd) limit.value = list.childElementCount + BATCH;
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
      <ul aria-label="Conversations" onScroll={extend}>
        {entries?.slice(0, limit.value).map((entry) => (
          <Entry key={entry.id} entry={entry} onGone={() => box.current!.focus()} />
        ))}
      </ul>
    </section>
  );
}
