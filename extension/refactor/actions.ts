import type { SyntaxFault } from "../context/syntax/errors.ts";
import { wholeSlice } from "../text/shorten.ts";

/** By their names on the command line, in the order of the menus. */
export const ACTIONS = {
  edit: { title: "Edit by Instruction", instruction: "" },
  fix: { title: "Fix This Problem", instruction: "Find and fix the bug in the selected code. Change nothing else." },
  extract: {
    title: "Extract Function",
    instruction:
      "Move a coherent part of the selected code into a new, well-named function beside it, and call that in its " +
      "place. Keep the behaviour exactly.",
  },
  simplify: {
    title: "Simplify",
    instruction: "Simplify the selected code. Keep its behaviour, its signatures and its comments.",
  },
  types: {
    title: "Add Types",
    instruction:
      "Add precise type annotations to the parameters and results in the selected code, as doc comments if the " +
      "language has no others. Change nothing else.",
  },
  document: {
    title: "Document",
    instruction:
      "Add a brief doc comment, in this language's usual form, to each function and type in the selected code, or " +
      "bring the one that it has up to date. Change no code.",
  },
  tests: {
    title: "Write Tests",
    instruction: "Write unit tests for the selected code, for its main cases and its edge cases.",
  },
  explain: {
    title: "Explain",
    instruction: "Explain the selected code briefly: what it does, how, and anything surprising in it.",
  },
} as const;

export type Action = keyof typeof ACTIONS;

/** A compiler's, a linter's or the parser's. */
export type Problem = SyntaxFault;

const MOST_PROBLEMS = 8;
const MOST_CHARACTERS = 600;

export function fixInstruction(problems: readonly Problem[], file: readonly string[]): string {
  const clipped = (text: string): string => wholeSlice(text.trim(), 0, MOST_CHARACTERS);
  const list = problems
    .slice(0, MOST_PROBLEMS)
    .map(({ line, message }) => `- ${clipped(message)}\n  at: ${clipped(file[line] ?? "")}`);
  const what = list.length === 1 ? "this problem" : "these problems";
  return `Fix the cause of ${what} in the selected code, and change nothing else:\n${list.join("\n")}`;
}

/** `quoted` is the part that the user has picked. */
export function extractInstruction(quoted: string): string {
  return (
    `Move this part of the selected code into a new, well-named function:\n${quoted}\n` +
    "Call the new function in its place, and put its definition beside the code that calls it. Keep the behaviour exactly."
  );
}
