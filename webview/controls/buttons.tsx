import { useSignal } from "@preact/signals";
import type { ComponentChildren, VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { Icon } from "./icon.tsx";
import { onKeys } from "./keys.ts";

const COPIED_MS = 1500;

interface ButtonProps {
  icon: string;
  label: string;
  /** Shown beside the icon. */
  word?: string;
  /** The key that does the same. */
  shortcut?: string;
  /** Such a button keeps the focus, and its place in a toolbar. */
  isDisabled?: boolean;
  onClick: () => void;
}

export function IconButton({ icon, label, word, shortcut, isDisabled, onClick }: ButtonProps): VNode {
  return (
    <button
      class="icon-button"
      aria-label={label}
      aria-disabled={isDisabled}
      title={shortcut ? `${label} (${shortcut})` : label}
      onClick={isDisabled ? undefined : onClick}
    >
      <Icon name={icon} />
      {word && <span class="word">{word}</span>}
    </button>
  );
}

export function CopyButton({ label, onClick }: Pick<ButtonProps, "label" | "onClick">): VNode {
  const isCopied = useSignal(false);
  const copy = (): void => {
    onClick();
    isCopied.value = true;
    setTimeout(() => (isCopied.value = false), COPIED_MS);
  };
  return (
    <IconButton icon={isCopied.value ? "check" : "copy"} label={isCopied.value ? "Copied" : label} onClick={copy} />
  );
}

/** One stop for Tab, in which the arrow keys move. */
export function Toolbar({ label, children }: { label: string; children: ComponentChildren }): VNode {
  const bar = useRef<HTMLDivElement>(null);
  const buttons = (): HTMLElement[] => [...bar.current!.querySelectorAll("button")];
  useLayoutEffect(() => buttons().forEach((button, index) => index > 0 && (button.tabIndex = -1)), []);
  const move = (by: number) => (): void => {
    const all = buttons();
    all.at((all.indexOf(document.activeElement as HTMLElement) + by) % all.length)?.focus();
  };
  const keys = onKeys({ ArrowLeft: move(-1), ArrowRight: move(1) });
  return (
    <div ref={bar} class="toolbar" role="toolbar" aria-label={label} onKeyDown={keys}>
      {children}
    </div>
  );
}
