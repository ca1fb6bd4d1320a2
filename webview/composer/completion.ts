import { signal } from "@preact/signals";
import type { Suggestion } from "../../extension/chat/panel-messages.ts";
import { send } from "../host.ts";

/** No path is longer. */
const REACH = 300;
/** An address has a letter before its @, and an import a quote. In quotes, a name may hold spaces. */
const MENTION = /^.*(?<![\w"'`/@])@("[^"]*|\S*)$/s;

/** The list of ways to finish the mention at a text box's caret. */
export class Completion {
  readonly suggestions = signal<Suggestion[]>([]);
  readonly active = signal(0);
  /** `start` is where its @ is. */
  private mention?: { start: number; typed: string };
  /** A list for fewer letters stays until the next one comes, so that it does not flicker. */
  private isStale = false;
  private whenFresh?: () => void;

  constructor(private readonly box: () => HTMLTextAreaElement) {}

  get isOpen(): boolean {
    return this.suggestions.value.length > 0;
  }

  /** For after the text has changed. */
  update(): void {
    const { value, selectionEnd: caret } = this.box();
    const typed = MENTION.exec(
      value
        .slice(Math.max(0, caret - REACH), caret)
        .split("\n")
        .at(-1)!,
    )?.[1];
    if (typed === undefined) return this.close();
    [this.mention, this.isStale, this.whenFresh] = [{ start: caret - typed.length - 1, typed }, true, undefined];
    send({ type: "suggest", typed });
  }

  receive(typed: string, suggestions: Suggestion[]): void {
    if (typed !== this.mention?.typed || !this.isStale) return;
    [this.suggestions.value, this.active.value, this.isStale] = [suggestions, 0, false];
    this.whenFresh?.();
  }

  move(by: 1 | -1): void {
    const { length } = this.suggestions.value;
    this.active.value = (this.active.value + by + length) % length;
  }

  /** Takes the active suggestion for all that was typed. If that would add nothing, it does `otherwise`. */
  accept(otherwise?: () => void): void {
    if (this.isStale) return void (this.whenFresh = () => this.accept(otherwise));
    const suggestion = this.suggestions.value[this.active.value];
    if (suggestion && !(otherwise && this.isTyped(suggestion))) return this.pick(suggestion);
    this.close();
    otherwise?.();
  }

  pick(suggestion: Suggestion): void {
    const box = this.box();
    // A folder stays open, to choose from what is in it.
    const goesOn = suggestion.kind === "folder" && !this.isTyped(suggestion);
    const end = box.selectionEnd + Number(!goesOn && box.value[box.selectionEnd] === " ");
    box.setSelectionRange(this.mention!.start, end);
    typeInto(box, goesOn ? suggestion.insert : `${suggestion.insert} `);
  }

  close(): void {
    [this.mention, this.suggestions.value] = [undefined, []];
  }

  private isTyped({ insert }: Suggestion): boolean {
    return insert === `@${this.mention?.typed}`;
  }
}

/** As if from the keyboard. No other way of changing a text box can be undone. */
export function typeInto(box: HTMLTextAreaElement, text: string): void {
  box.focus();
  document.execCommand("insertText", false, text);
}
