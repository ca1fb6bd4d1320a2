import { unwatchFile, watchFile, type Stats } from "node:fs";
import { join } from "node:path";
import type * as vscode from "vscode";

/** Also how long a model's files get to follow its folder into the store. */
const INTERVAL_MS = 1000;

/**
 * Calls `onChange` when a model enters or leaves the store, whichever window or terminal did that. It polls, since the
 * folder may not exist yet.
 */
export function watchStore(home: string, onChange: () => void): vscode.Disposable {
  const folder = join(home, "models");
  let timer: NodeJS.Timeout | undefined;
  const listener = (now: Stats, before: Stats): void => {
    if (now.mtimeMs === before.mtimeMs) return;
    clearTimeout(timer);
    timer = setTimeout(onChange, INTERVAL_MS);
  };
  watchFile(folder, { interval: INTERVAL_MS, persistent: false }, listener);
  return {
    dispose(): void {
      clearTimeout(timer);
      unwatchFile(folder, listener);
    },
  };
}
