import { setTimeout } from "node:timers/promises";
import { lock } from "proper-lockfile";

/** Runs `action` while no other process or caller holds `path`. A killed holder's lock lapses in 10 seconds. */
export async function withLock<T>(path: string, signal: AbortSignal | undefined, action: () => Promise<T>): Promise<T> {
  let release: (() => Promise<void>) | undefined;
  while (!release) {
    // A laptop that sleeps lets the lock lapse, for which the library's default is to end the process.
    release = await lock(path, { realpath: false, onCompromised: console.error }).catch(
      (error: NodeJS.ErrnoException) => {
        if (error.code !== "ELOCKED") throw error;
        return setTimeout(50, undefined, { signal });
      },
    );
  }
  try {
    return await action();
  } finally {
    await release().catch(console.error);
  }
}
