import * as vscode from "vscode";
import { BOM } from "../../workspace/text/encoding.ts";

export const SCHEME = "galerne-proposal";

interface Entry {
  bytes: Uint8Array;
  mtime: number;
  isReadOnly: boolean;
}

/** The two sides of each diff, in memory. Only a file system's documents can be edited, so this is one. */
export class ProposalFiles implements vscode.FileSystemProvider {
  private readonly entries = new Map<string, Entry>();
  private readonly changed = new vscode.EventEmitter<vscode.FileChangeEvent[]>();
  readonly onDidChangeFile = this.changed.event;

  /** `name` is the real file's, from which VS Code picks a language. */
  add(name: string, text: string, isReadOnly: boolean): vscode.Uri {
    // Not in the query, which TypeScript's server drops. Random, since VS Code brings tabs back after a reload.
    const uri = vscode.Uri.file(name).with({ scheme: SCHEME, authority: crypto.randomUUID() });
    // A BOM overrides the user's settings. It also shows in the status bar, so it is there only if it must be.
    const bytes = Buffer.from(isUtf8Assumed() ? text : BOM + text);
    this.entries.set(uri.authority, { bytes, mtime: Date.now(), isReadOnly });
    return uri;
  }

  stat(uri: vscode.Uri): vscode.FileStat {
    const { bytes, mtime, isReadOnly } = this.entryAt(uri);
    const permissions = isReadOnly ? vscode.FilePermission.Readonly : undefined;
    return { type: vscode.FileType.File, ctime: 0, mtime, size: bytes.length, permissions };
  }

  readFile(uri: vscode.Uri): Uint8Array {
    return this.entryAt(uri).bytes;
  }

  writeFile(uri: vscode.Uri, bytes: Uint8Array): void {
    Object.assign(this.entryAt(uri), { bytes, mtime: Date.now() });
  }

  delete(uri: vscode.Uri): void {
    this.entries.delete(uri.authority);
    this.changed.fire([{ type: vscode.FileChangeType.Deleted, uri }]);
  }

  watch(): vscode.Disposable {
    return vscode.Disposable.from();
  }

  readDirectory(): [] {
    return [];
  }

  createDirectory(): void {}

  rename(uri: vscode.Uri): never {
    throw vscode.FileSystemError.NoPermissions(uri);
  }

  private entryAt(uri: vscode.Uri): Entry {
    const entry = this.entries.get(uri.authority);
    if (!entry) throw vscode.FileSystemError.FileNotFound(uri);
    return entry;
  }
}

/** Whether VS Code reads a file that has no BOM as UTF-8, in whatever language. */
function isUtf8Assumed(): boolean {
  const files = vscode.workspace.getConfiguration("files");
  const isAlways = (key: string, value: unknown): boolean =>
    files.get(key) === value && !files.inspect(key)?.languageIds?.length;
  return isAlways("encoding", "utf8") && isAlways("autoGuessEncoding", false);
}
