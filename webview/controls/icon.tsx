import type { VNode } from "preact";
import type { Attachment } from "../../extension/chat/panel-messages.ts";

export const KIND_ICONS: Record<Attachment["kind"], string> = {
  file: "file",
  folder: "folder",
  symbol: "symbol-method",
  selection: "list-selection",
  problems: "error",
  diff: "git-compare",
  repo: "repo",
  instructions: "book",
  note: "note",
};

/** `name` is a codicon's. */
export function Icon({ name }: { name: string }): VNode {
  return <span class={`codicon codicon-${name}`} aria-hidden="true" />;
}

export function Spinner(): VNode {
  return <Icon name="loading spinning" />;
}
