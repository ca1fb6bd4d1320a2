import { useSignal } from "@preact/signals";
import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { HistoryEntry } from "../../extension/chat/panel-messages.ts";
import { counted } from "../../extension/text/wording.ts";
import { IconButton, Toolbar } from "../controls/buttons.tsx";
import { onKeys } from "../controls/keys.ts";
import { send } from "../host.ts";
import { conversation, show } from "../state.ts";
import { age } from "./age.ts";

export function open(id: string): void {
  send({ type: "open", id });
  show("chat");
}

export function Entry({ entry, onGone }: { entry: HistoryEntry; onGone: () => void }): VNode {
  const { id, title, updated, turns, excerpt } = entry;
  const doing = useSignal<"renaming" | "deleting" | undefined>(undefined);
  const row = useRef<HTMLLIElement>(null);
  const finish = (): void => {
    doing.value = undefined;
    row.current!.querySelector("button")!.focus();
  };
  const [rename, askToDelete] = [() => (doing.value = "renaming"), () => (doing.value = "deleting")];
  const remove = (): void => {
    send({ type: "delete", id });
    doing.value = undefined;
    onGone();
  };
  return (
    <li ref={row} class="entry">
      <button
        class="open"
        aria-current={id === conversation.value?.id}
        title={title}
        onClick={() => open(id)}
        onKeyDown={onKeys({ F2: rename, Delete: askToDelete, "Ctrl+Backspace": askToDelete })}
      >
        <span class="title clipped" dir="auto">
          {title}
        </span>
        {excerpt && (
          <span class="excerpt" dir="auto">
            {excerpt}
          </span>
        )}
        <small>
          {age(updated)} · {counted(turns, "turn")}
        </small>
      </button>
      {doing.value === "renaming" && <Renaming id={id} title={title} onEnd={finish} />}
      {doing.value === "deleting" && <Deleting onDelete={remove} onCancel={finish} />}
      {!doing.value && (
        <Toolbar label={title}>
          <IconButton icon="edit" label="Rename" shortcut="F2" onClick={rename} />
          <IconButton icon="export" label="Export" onClick={() => send({ type: "export", id })} />
          <IconButton icon="trash" label="Delete" onClick={askToDelete} />
        </Toolbar>
      )}
    </li>
  );
}

function Renaming({ id, title, onEnd }: { id: string; title: string; onEnd: () => void }): VNode {
  const box = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => {
    box.current!.focus();
    box.current!.select();
  }, []);
  // As in the Explorer, leaving the box keeps the name. Both keys leave it.
  const keep = (): void => {
    const typed = box.current!.value.trim();
    if (typed !== "" && typed !== title) send({ type: "rename", id, title: typed });
    onEnd();
  };
  const cancel = (): void => {
    box.current!.value = title;
    onEnd();
  };
  return (
    <input
      ref={box}
      class="input"
      dir="auto"
      aria-label="Title"
      defaultValue={title}
      onBlur={keep}
      onKeyDown={onKeys({ Enter: onEnd, Escape: cancel })}
    />
  );
}

function Deleting({ onDelete, onCancel }: { onDelete: () => void; onCancel: () => void }): VNode {
  const button = useRef<HTMLButtonElement>(null);
  useLayoutEffect(() => button.current!.focus(), []);
  return (
    <div class="confirm" role="group" aria-label="This cannot be undone" onKeyDown={onKeys({ Escape: onCancel })}>
      <button ref={button} class="button" onClick={onDelete}>
        Delete for good
      </button>
      <button class="button secondary" onClick={onCancel}>
        Cancel
      </button>
    </div>
  );
}
