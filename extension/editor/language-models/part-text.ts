import * as vscode from "vscode";

const TEXT_TYPE = /^text\/|[/+](json|xml|yaml)\b/;

/** A node of what `@vscode/prompt-tsx` renders, which many of VS Code's tools give as their result. */
interface PromptNode {
  text?: string;
  lineBreakBefore?: boolean;
  children?: PromptNode[];
}

/** What a part of a message says, or undefined if that is not text. */
export function textOf(part: unknown): string | undefined {
  if (part instanceof vscode.LanguageModelTextPart) return part.value;
  if (part instanceof vscode.LanguageModelPromptTsxPart) {
    const node = (part.value as { node?: PromptNode } | undefined)?.node;
    return node && textIn(node).replace(/^\n/, "");
  }
  if (!(part instanceof vscode.LanguageModelDataPart)) return undefined;
  // Copilot Chat passes notes for other providers as data, under names such as `cache_control`.
  if (!part.mimeType.includes("/")) return "";
  return TEXT_TYPE.test(part.mimeType) ? new TextDecoder().decode(part.data) : undefined;
}

/** For a part that is not text, such as "image/png data". */
export function kindOf(part: unknown): string {
  return part instanceof vscode.LanguageModelDataPart ? `${part.mimeType} data` : "a part that is not text";
}

function textIn({ text = "", lineBreakBefore, children = [] }: PromptNode): string {
  return (lineBreakBefore ? "\n" : "") + text + children.map(textIn).join("");
}
