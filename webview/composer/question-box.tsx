import { useSignal, type Signal } from "@preact/signals";
import type { ComponentChildren, RefObject, VNode } from "preact";
import { useId, useLayoutEffect } from "preact/hooks";
import type { Suggestion } from "../../extension/chat/panel-messages.ts";
import { onKeys } from "../controls/keys.ts";
import { send } from "../host.ts";
import { suggested } from "../state.ts";
import { SuggestionList } from "./suggestion-list.tsx";
import { typedMention, type TypedMention } from "./typed-mention.ts";

interface Props {
  label: string;
  placeholder?: string;
  text: Signal<string>;
  box: RefObject<HTMLTextAreaElement | null>;
  /** For when no list of mentions is open. */
  keys: Parameters<typeof onKeys>[0];
  /** The row under the text. */
  children: ComponentChildren;
}

/** A text box that grows, and completes mentions. */
export function QuestionBox({ label, placeholder, text, box, keys, children }: Props): VNode {
  const listId = useId();
  const mention = useSignal<TypedMention | undefined>(undefined);
  const moves = useSignal(0);

  const look = (): void => {
    const { value, selectionStart, selectionEnd } = box.current!;
    const now = selectionStart === selectionEnd ? typedMention(value, selectionEnd) : undefined;
    if (now?.typed === mention.value?.typed && now?.start === mention.value?.start) return;
    if (!mention.value) suggested.value = undefined;
    mention.value = now;
    moves.value = 0;
    if (now) send({ type: "suggest", typed: now.typed });
  };
  const close = (): void => void (mention.value = undefined);
  const pick = ({ insert }: Suggestion): void => {
    box.current!.setSelectionRange(mention.value!.start, box.current!.selectionEnd);
    typeInto(box.current!, insert);
  };

  // A list for fewer letters stays until the next one comes, so that it does not flicker.
  const listed = (): Suggestion[] => (mention.value && suggested.value?.suggestions) ?? [];
  const active = (): number => ((moves.value % listed().length) + listed().length) % listed().length;
  const accept = (): void => void (suggested.value?.typed === mention.value?.typed && pick(listed()[active()]!));
  const listKeys = {
    ArrowDown: () => moves.value++,
    ArrowUp: () => moves.value--,
    Enter: accept,
    Tab: accept,
    Escape: close,
  };

  // CSS sizes the box by this copy of its text.
  useLayoutEffect(() => void (box.current!.parentElement!.dataset.text = text.value), [text.value]);

  const isListing = listed().length > 0;
  return (
    <div class="question-box">
      {isListing && <SuggestionList id={listId} suggestions={listed()} active={active()} onPick={pick} />}
      <div class="growing">
        <textarea
          ref={box}
          rows={1}
          dir="auto"
          aria-label={label}
          aria-autocomplete="list"
          aria-controls={isListing ? listId : undefined}
          aria-activedescendant={isListing ? `${listId}-${active()}` : undefined}
          placeholder={placeholder}
          value={text.value}
          onInput={({ currentTarget }) => {
            text.value = currentTarget.value;
            look();
          }}
          onKeyDown={(event) => onKeys(listed().length > 0 ? listKeys : keys)(event)}
          onKeyUp={() => mention.value && look()}
          onClick={close}
          onBlur={close}
        />
      </div>
      <div class="row">{children}</div>
    </div>
  );
}

/** As if from the keyboard. No other way of changing a text box can be undone. */
export function typeInto(box: HTMLTextAreaElement, text: string): void {
  box.focus();
  document.execCommand("insertText", false, text);
}
