import { useComputed } from "@preact/signals";
import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { IconButton } from "../controls/buttons.tsx";
import type { KeyActions } from "../controls/keys.ts";
import { send } from "../host.ts";
import { ask, conversation, draft, edit, isBusy, shown, status } from "../state.ts";
import { focusMessage } from "../transcript/focus.ts";
import { typeInto } from "./completion.ts";
import { ModelButton } from "./model-button.tsx";
import { QuestionBox } from "./question-box.tsx";

export function Composer(): VNode {
  const box = useRef<HTMLTextAreaElement>(null);
  const canSend = useComputed(() => draft.value.trim() !== "" && status.value.model.state !== "missing");

  // A view that merely comes back into sight must not take the focus from the editor.
  const atStart = useRef(shown.value);
  useLayoutEffect(() => {
    const focus = (): void => void (document.activeElement === document.body && box.current!.focus());
    if (document.hasFocus()) focus();
    addEventListener("focus", focus);
    return () => removeEventListener("focus", focus);
  }, []);
  useLayoutEffect(() => {
    if (shown.value !== atStart.current && shown.value.page === "chat") box.current!.focus();
  }, [shown.value]);

  const submit = (): void => {
    if (!canSend.value || isBusy.value) return;
    ask(draft.value.trim());
    draft.value = "";
  };
  const stop = (): void => send({ type: "stop" });
  const editLast = (): void => edit(conversation.value!.turns.length - 1);
  const mention = (): void =>
    typeInto(box.current!, /\S$/.test(draft.value.slice(0, box.current!.selectionStart)) ? " @" : "@");
  const keys = (): KeyActions => ({
    Escape: isBusy.value && stop,
    ArrowUp: draft.value === "" && !isBusy.value && Boolean(conversation.value?.turns.length) && editLast,
    "Ctrl+ArrowUp": () => focusMessage(-1),
  });
  return (
    <QuestionBox
      label="Ask Galerne"
      placeholder="Ask about your code"
      text={draft}
      box={box}
      onSubmit={submit}
      keys={keys}
    >
      <IconButton icon="mention" label="Mention a file, a symbol or the repository" shortcut="@" onClick={mention} />
      <ModelButton />
      {isBusy.value ? (
        <IconButton icon="stop-circle" label="Stop" shortcut="Escape" onClick={stop} />
      ) : (
        <IconButton icon="arrow-up" label="Send" shortcut="Enter" isDisabled={!canSend.value} onClick={submit} />
      )}
    </QuestionBox>
  );
}
