import * as vscode from "vscode";
import type { LanguageServer } from "../completion/cursor.ts";
import type { Place } from "../context/context.ts";

const NAMES_LOOKED_UP = 4;
const LINES_SEARCHED = 3;
/** About as long as it takes to type a name, and shorter than it takes to add a member elsewhere. */
const MEMBERS_HOLD_MS = 3000;
const NAME = /[\p{L}_$][\p{L}\p{N}_$]*/gu;
/** What the editor offers by itself, or offers after any dot. */
const NOT_MEMBERS = [vscode.CompletionItemKind.Text, vscode.CompletionItemKind.Snippet];

/** One question serves every keystroke of a name, so an answer that is late for the first still helps the rest. */
let lastMembers: { key: string; at: number; names: Promise<string[] | undefined> } | undefined;

export function languageServerAt(document: vscode.TextDocument, position: vscode.Position): LanguageServer {
  return {
    async definitions(): Promise<Place[]> {
      const questions = namesBefore(document, position).flatMap((name) =>
        ["Definition", "TypeDefinition"].map((kind) => locate(`vscode.execute${kind}Provider`, document, name)),
      );
      return (await Promise.all(questions)).flat();
    },
    members(column: number): Promise<string[] | undefined> {
      const key = `${document.uri.toString()}:${position.line}:${document.lineAt(position.line).text.slice(0, column)}`;
      if (lastMembers?.key !== key || Date.now() - lastMembers.at > MEMBERS_HOLD_MS) {
        lastMembers = { key, at: Date.now(), names: membersAt(document, position.with({ character: column })) };
      }
      return lastMembers.names;
    },
  };
}

function namesBefore(document: vscode.TextDocument, position: vscode.Position): vscode.Position[] {
  const found = new Map<string, vscode.Position>();
  for (let line = position.line; line >= Math.max(0, position.line - LINES_SEARCHED); line--) {
    const text = document.lineAt(line).text.slice(0, line === position.line ? position.character : 500);
    for (const { 0: name, index } of [...text.matchAll(NAME)].reverse()) {
      if (!found.has(name)) found.set(name, new vscode.Position(line, index));
    }
  }
  return [...found.values()].slice(0, NAMES_LOOKED_UP);
}

async function locate(command: string, { uri }: vscode.TextDocument, position: vscode.Position): Promise<Place[]> {
  const answers = await vscode.commands.executeCommand<(vscode.Location | vscode.LocationLink)[]>(
    command,
    uri,
    position,
  );
  return answers
    .map((answer) => ("uri" in answer ? answer : new vscode.Location(answer.targetUri, answer.targetRange)))
    .filter(({ uri }) => uri.scheme === "file")
    .map(({ uri, range: { start } }) => ({ path: uri.fsPath, line: start.line, column: start.character }));
}

async function membersAt({ uri }: vscode.TextDocument, position: vscode.Position): Promise<string[] | undefined> {
  const command = "vscode.executeCompletionItemProvider";
  const { items, isIncomplete } = await vscode.commands.executeCommand<vscode.CompletionList>(command, uri, position);
  const members = items.filter(({ kind }) => kind !== undefined && !NOT_MEMBERS.includes(kind));
  // Words from the text among the answers mean that the server is guessing too.
  const isGuess = items.some(({ kind }) => kind === vscode.CompletionItemKind.Text);
  if (isIncomplete || isGuess || members.length === 0) return undefined;
  return members.flatMap(({ label }) => (typeof label === "string" ? label : label.label).match(NAME)?.[0] ?? []);
}
