import type { Point } from "web-tree-sitter";
import type { Position, TextEdit } from "../../text/position.ts";
import { withLf } from "../../workspace/text/lines.ts";
import { LIMITS } from "../limits.ts";
import type { Notify } from "../listener.ts";
import { whyUnparsed, type Grammars } from "../syntax/grammars.ts";
import type { LanguageName } from "../syntax/languages.ts";
import { LiveTree } from "../syntax/live-tree.ts";
import type { Entry } from "../syntax/outline.ts";
import { applyEdit, clamp, isMachineMade, splitLines } from "../text/lines.ts";
import { SourceFile } from "./source-file.ts";

const EDITS_REMEMBERED = 4;
/** Edits this close together are one place. */
const SAME_PLACE_LINES = 5;

const pointAt = ({ line, column }: Position): Point => ({ row: line, column });

/** An open text. */
export class Document extends SourceFile {
  /** The places last edited, the latest first, each with the number of its last edit among all documents. */
  edited: { line: number; time: number }[] = [];
  /** False for a text that gives and gets no context. */
  readonly isUsable: boolean;
  private text: string;
  private syntax?: LiveTree;
  private isSyntaxTried = false;

  /** `text` is undefined if it is too long to be sent. */
  constructor(
    path: string,
    language: LanguageName | undefined,
    text: string | undefined,
    private readonly notify: Notify,
  ) {
    super(path, language, splitLines(text ?? ""));
    this.text = this.lines.join("\n");
    this.isUsable = text !== undefined && !isMachineMade(this.lines);
    if (text !== undefined && !this.isUsable) notify(`${path} gets no context: it is binary or minified.`);
  }

  edit(edit: TextEdit, time: number): void {
    const [start, end] = [clamp(this.lines, edit.start), clamp(this.lines, edit.end)];
    const [startIndex, oldEndIndex] = [this.offsetOf(start), this.offsetOf(end)];
    const text = withLf(edit.text);
    const inserted = text.split("\n");
    const column = (inserted.length === 1 ? start.column : 0) + inserted.at(-1)!.length;
    const newEnd = { line: start.line + inserted.length - 1, column };

    this.text = this.text.slice(0, startIndex) + text + this.text.slice(oldEndIndex);
    this.lines = applyEdit(this.lines, edit);
    if (newEnd.line === end.line) this.hashes.fill(undefined, start.line, end.line + 1);
    else
      this.hashes = this.hashes.slice(0, start.line).concat(
        inserted.map(() => undefined),
        this.hashes.slice(end.line + 1),
      );
    this.withSyntax((syntax) =>
      syntax.edit({
        ...{ startIndex, oldEndIndex, newEndIndex: startIndex + text.length },
        ...{ startPosition: pointAt(start), oldEndPosition: pointAt(end), newEndPosition: pointAt(newEnd) },
      }),
    );

    const earlier = this.edited
      .filter(({ line }) => line < start.line - SAME_PLACE_LINES || line > end.line + SAME_PLACE_LINES)
      .map((place) => (place.line > end.line ? { ...place, line: place.line + newEnd.line - end.line } : place));
    this.edited = [{ line: newEnd.line, time }, ...earlier].slice(0, EDITS_REMEMBERED);
  }

  /** Until this is called, nothing is loaded or parsed for the text. */
  async loadSyntax(grammars: Grammars | undefined): Promise<void> {
    if (this.isSyntaxTried || !this.isUsable || !this.language || !grammars) return;
    this.isSyntaxTried = true;
    try {
      this.syntax = new LiveTree(await grammars.load(this.language), () => this.text);
    } catch (error) {
      this.giveUpSyntax(whyUnparsed(error, this.language));
    }
  }

  /** Undefined if there is no tree. A failure leaves the text with lexical context until it is opened again. */
  withSyntax<Result>(use: (syntax: LiveTree) => Result): Result | undefined {
    if (this.syntax && this.text.length > LIMITS.openCharacters) {
      this.giveUpSyntax(`it has grown beyond ${LIMITS.openCharacters} characters`);
    }
    try {
      return this.syntax && use(this.syntax);
    } catch (error) {
      this.giveUpSyntax(whyUnparsed(error, this.language!));
      return undefined;
    }
  }

  outline(): Entry[] {
    return this.withSyntax((syntax) => syntax.outline()) ?? [];
  }

  /** How often `pattern`, which must be global, matches. */
  count(pattern: RegExp): number {
    return this.text.match(pattern)?.length ?? 0;
  }

  close(): void {
    this.syntax?.delete();
    this.syntax = undefined;
  }

  private giveUpSyntax(reason: string): void {
    this.close();
    this.notify(`${this.path} gets lexical context only: ${reason}.`);
  }

  private offsetOf({ line, column }: Position): number {
    let offset = column;
    for (let index = 0; index < line; index++) offset += this.lines[index]!.length + 1;
    return offset;
  }
}
