import type { Signal } from "@preact/signals";
import type { ComponentChildren, RefObject, VNode } from "preact";
import { useId, useLayoutEffect, useMemo } from "preact/hooks";
import { onKeys, type KeyActions } from "../controls/keys.ts";
import { suggested } from "../state.ts";
import { Completion } from "./completion.ts";
import { SuggestionList } from "./suggestion-list.tsx";

const CARET_KEYS = ["ArrowLeft", "ArrowRight", "ArrowUp", "ArrowDown", "Home", "End", "PageUp", "PageDown"];

interface Props {
  label: string;
  placeholder?: string;
  text: Signal<string>;
  box: RefObject<HTMLTextAreaElement | null>;
  onSubmit: () => void;
  /** Asked for at each key, unless a list of mentions is open. */
  keys: () => KeyActions;
  /** The row under the text. */
  children: ComponentChildren;
}

/** A text box that grows, and completes mentions. */
export function QuestionBox({ label, placeholder, text, box, onSubmit, keys, children }: Props): VNode {
  const listId = useId();
  const completion = useMemo(() => new Completion(() => box.current!), []);
  useLayoutEffect(
    () => suggested.subscribe((reply) => reply && completion.receive(reply.typed, reply.suggestions)),
    [],
  );

  const close = (): void => completion.close();
  const submit = (): void => {
    close();
    onSubmit();
  };
  const listKeys = onKeys({
    ArrowDown: () => completion.move(1),
    ArrowUp: () => completion.move(-1),
    Enter: () => completion.accept(submit),
    Tab: () => completion.accept(),
    Escape: close,
  });
  const onKeyDown = (event: KeyboardEvent): void => {
    (completion.isOpen ? listKeys : onKeys({ Enter: submit, ...keys() }))(event);
    if (!event.defaultPrevented && CARET_KEYS.includes(event.key)) close();
  };

  const { isOpen, suggestions, active } = completion;
  return (
    <div class="question-box">
      {isOpen && (
        <SuggestionList
          id={listId}
          suggestions={suggestions.value}
          active={active.value}
          onPick={(it) => completion.pick(it)}
        />
      )}
      <div class="growing" data-text={text.value}>
        <textarea
          ref={box}
          rows={1}
          dir="auto"
          aria-label={label}
          aria-autocomplete="list"
          aria-controls={isOpen ? listId : undefined}
          aria-activedescendant={isOpen ? `${listId}-${active.value}` : undefined}
          placeholder={placeholder}
          value={text}
          onInput={({ currentTarget }) => {
            text.value = currentTarget.value;
            completion.update();
          }}
          onKeyDown={onKeyDown}
          onClick={close}
          onBlur={close}
        />
      </div>
      <div class="row">{children}</div>
    </div>
  );
}
