import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Suggestion } from "../../extension/chat/panel-messages.ts";
import { Icon, KIND_ICONS } from "../controls/icon.tsx";

interface Props {
  /** An option's id is this, a dash and its index. */
  id: string;
  suggestions: Suggestion[];
  active: number;
  onPick: (suggestion: Suggestion) => void;
}

export function SuggestionList({ id, suggestions, active, onPick }: Props): VNode {
  const list = useRef<HTMLUListElement>(null);
  useLayoutEffect(
    () => void list.current!.children[active]?.scrollIntoView({ block: "nearest" }),
    [active, suggestions],
  );
  return (
    // The focus stays in the text box.
    <ul
      ref={list}
      id={id}
      class="suggestions"
      role="listbox"
      aria-label="Mentions"
      tabIndex={-1}
      onMouseDown={(event) => event.preventDefault()}
    >
      {suggestions.map((suggestion, index) => (
        <li
          id={`${id}-${index}`}
          role="option"
          aria-selected={index === active}
          title={suggestion.insert}
          onClick={() => onPick(suggestion)}
        >
          <Icon name={KIND_ICONS[suggestion.kind]} />
          <span class="label">{suggestion.label}</span>
          {suggestion.detail && <span class="detail">{suggestion.detail}</span>}
        </li>
      ))}
    </ul>
  );
}
