import { gistOf, isSame, withoutBlankEnds } from "../lines.ts";

const FENCE = /^(\s*)(`{3,}|~{3,})\s*([^`]*)$/;
/** A sentence may run straight into the opening fence. */
const FENCE_AFTER_TEXT = /^()[^`]*[:.] ?(`{3,})([\w+#-]*)$/;
/** Reasoning that a server has left in the text. */
const THOUGHT = { start: /^\s*(<think>|\[THINK\])/, end: /<\/think>|\[\/THINK\]/ };
const TERMINAL = /^(sh|bash|zsh|shell|shellscript|console|powershell)$/;

export interface Block {
  /** The first word after the opening fence. */
  tag: string;
  lines: string[];
}

interface OpenBlock extends Block {
  fence: string;
  indent: number;
  /** How many blocks within this one are open. */
  depth: number;
  /** Whether only the end of the reply tells which fence closes it. */
  isAmbiguous?: boolean;
}

/** Finds the block that answers a request, as the reply arrives. */
export class BlockReader {
  /** Set as soon as nothing that follows can matter. */
  block?: Block;
  /** The lines outside of blocks and of reasoning. */
  readonly prose: string[] = [];
  private open?: OpenBlock;
  /** A block that is the answer only if no other follows. */
  private aside?: Block;
  private partial = "";
  private isThinking = false;

  /** `original` is the code that the model was shown, under the tag `tag`. */
  constructor(
    private readonly original: readonly string[],
    private readonly tag: string,
  ) {}

  push(text: string): void {
    const lines = text.split("\n");
    lines[0] = this.partial + lines[0];
    this.partial = lines.pop()!;
    for (const line of lines) if (!this.block) this.read(line.replace(/\r$/, ""));
  }

  /** For a reply that the model has ended itself. */
  end(): Block | undefined {
    this.push("\n");
    if (this.block || !this.open) return this.block ?? this.aside;
    const { open } = this;
    const closer = open.lines.findLastIndex((line) => isFenceIn(open, line));
    if (closer >= 0) return { tag: open.tag, lines: open.lines.slice(0, closer) };
    // The fence may be missing, or share the last line with code.
    const lines = withoutBlankEnds(open.lines);
    return {
      tag: open.tag,
      lines: lines.map((line, index) => (index < lines.length - 1 ? line : line.replace(/`{3,}\s*$/, ""))),
    };
  }

  private read(line: string): void {
    if (this.open) return this.readCode(line, this.open);
    this.isThinking ||= THOUGHT.start.test(line);
    if (this.isThinking) {
      const [, after] = line.split(THOUGHT.end);
      if (after === undefined) return;
      [this.isThinking, line] = [false, after];
    }
    const [, indent, fence, info] = FENCE.exec(line) ?? FENCE_AFTER_TEXT.exec(line) ?? [];
    if (fence === undefined) this.prose.push(line);
    else this.open = { tag: info!.split(/\s/)[0]!, lines: [], fence, indent: indent!.length, depth: 0 };
  }

  private readCode(line: string, open: OpenBlock): void {
    if (isFenceIn(open, line)) open.depth += /\w/.test(line) ? 1 : -1;
    if (open.depth >= 0 || (open.isAmbiguous ??= this.mayHoldFences(open))) return void open.lines.push(line);

    const isQuotation = gistOf(this.prose).length > 0 && isSame(gistOf(open.lines), gistOf(this.original));
    const isCommand = TERMINAL.test(open.tag) && !TERMINAL.test(this.tag);
    if (isQuotation) this.aside = open;
    else if (!isCommand) this.block = open;
    this.open = undefined;
  }

  private mayHoldFences(open: OpenBlock): boolean {
    return /^(md|markdown)$/.test(this.tag) || this.original.some((line) => isFenceIn(open, line));
  }
}

/** Whether `line` could close `block`, or open one like it. A deeper fence is part of a comment or a string. */
function isFenceIn({ fence, indent }: OpenBlock, line: string): boolean {
  return FENCE.test(line) && line.trimStart().startsWith(fence) && line.search(/\S/) <= indent;
}
