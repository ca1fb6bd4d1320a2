// What the mentions learn from the real editor.
import assert from "node:assert/strict";
import * as vscode from "vscode";
import { MentionSources } from "../../../extension/editor/chat/mention-sources.ts";
import { eventually, execute, openAt } from "./actions.ts";

export const MENTION_TESTS = {
  async "mentions see the selection from the panel, and none from a text that is hidden or no file"() {
    const sources = new MentionSources();
    const { uri } = await openAt("‸a\r\nb\r\nc\r\n", "one/selected.txt");
    await execute("cursorDown");
    await execute("cursorBottomSelect");
    await execute("galerne.openChat");
    const selected = { path: uri.fsPath, first: 1, text: "b\nc\n", cell: undefined };
    await eventually(() => assert.deepEqual(sources.selection(), selected));

    await openAt("‸", "one/cover.txt");
    assert.equal(sources.selection(), undefined);
    const provider = vscode.workspace.registerTextDocumentContentProvider("old", {
      provideTextDocumentContent: () => "KEY",
    });
    const selection = new vscode.Range(0, 0, 0, 3);
    const shown = await vscode.window.showTextDocument(vscode.Uri.parse("old:1"), { selection });
    assert.deepEqual([shown.selection.isEmpty, sources.selection()], [false, undefined]);
    vscode.Disposable.from(provider, sources).dispose();
    await execute("workbench.action.closeSidebar");
  },
  async "mentions see problems, and the recent and unsaved files"() {
    const sources = new MentionSources();
    const [first, second] = [await openAt("‸", "one/first.txt"), await openAt("x‸", "two/second.txt")];
    await vscode.window.activeTextEditor.edit((edit) => edit.insert(second.positionAt(1), "y"));
    const diagnostics = vscode.languages.createDiagnosticCollection();
    const { Error, Hint } = vscode.DiagnosticSeverity;
    const range = new vscode.Range(0, 1, 0, 2);
    const error = { range, severity: Error, message: "wrong", source: "lint", code: { value: 7, target: first.uri } };
    diagnostics.set(second.uri, [error, { range, severity: Hint, message: "hint" }]);

    const path = second.uri.fsPath;
    assert.deepEqual(
      sources.problems().filter((problem) => problem.path === path),
      [{ path, cell: undefined, line: 0, column: 1, isError: true, message: "wrong", origin: "lint 7" }],
    );
    assert.deepEqual(sources.recentFiles().slice(0, 2), [path, first.uri.fsPath]);
    assert.deepEqual(sources.unsavedFiles(), [path]);
    vscode.Disposable.from(diagnostics, sources).dispose();
  },
};
