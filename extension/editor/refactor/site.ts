import * as vscode from "vscode";
import type { Problem } from "../../refactor/actions.ts";
import type { Site } from "../../refactor/refactor.ts";
import type { LineRange } from "../../refactor/work.ts";

/** A diagnostic points at the code around it, even if going to it has selected it. */
export function siteIn({ document, selection }: vscode.TextEditor, path: string, diagnostic?: vscode.Diagnostic): Site {
  const isSelection = !diagnostic && !selection.isEmpty;
  return { path, language: document.languageId, lines: linesOf(diagnostic?.range ?? selection), isSelection };
}

/** The given diagnostic, or else those on the selected lines, or else all of the file's. */
export function problemsIn({ document, selection }: vscode.TextEditor, diagnostic?: vscode.Diagnostic): Problem[] {
  const all = diagnostic ? [diagnostic] : vscode.languages.getDiagnostics(document.uri).filter(isProblem);
  const selected = rangeOf(document, linesOf(selection));
  const near = all.filter(({ range }) => range.intersection(selected));
  return (near.length > 0 ? near : all).map(({ range, message }) => ({ line: range.start.line, message }));
}

export function isProblem({ severity }: vscode.Diagnostic): boolean {
  return severity <= vscode.DiagnosticSeverity.Warning;
}

export function rangeOf(document: vscode.TextDocument, { first, last }: LineRange): vscode.Range {
  return document.validateRange(new vscode.Range(first, 0, last, Infinity));
}

/** A range that ends at the start of a line has nothing of that line. */
export function linesOf({ start, end }: vscode.Range): LineRange {
  return { first: start.line, last: end.character === 0 && end.line > start.line ? end.line - 1 : end.line };
}
