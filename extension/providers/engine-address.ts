import envPaths from "env-paths";
import { createHash, randomBytes } from "node:crypto";
import { appendFile, lstat, mkdir, readFile } from "node:fs/promises";
import { hostname, tmpdir } from "node:os";
import { join, resolve } from "node:path";

/** macOS allows 104 bytes, with the terminator. */
const LONGEST_SOCKET_PATH = 103;
const KEY_BYTES = 16;

/** The folder that holds the user's models, and the engine's socket and log. */
export function galerneHome(): string {
  return resolve(process.env.GALERNE_HOME || envPaths("galerne", { suffix: "" }).data);
}

/** Where this user's engine listens. Each build has its own, as does each host that shares the home folder. */
export async function engineAddress(home: string, engineScript: string): Promise<string> {
  const run = join(home, "run");
  const isPrivate = await makePrivateFolder(run);
  // A Mac changes its name with the network.
  const host = process.platform === "darwin" ? "" : hostname();
  const name = createHash("sha256")
    .update(home)
    .update(host)
    .update(await readFile(engineScript))
    .digest("hex")
    .slice(0, 24);
  if (process.platform === "win32") return `\\\\.\\pipe\\galerne-${name}-${await secretKey(join(run, "key"))}`;
  if (isPrivate && Buffer.byteLength(join(run, name)) <= LONGEST_SOCKET_PATH) return join(run, name);

  // The home folder is deep, or on a disk that keeps no permissions.
  const spare = join(tmpdir(), `galerne-${process.getuid!()}`);
  if (await makePrivateFolder(spare)) return join(spare, name);
  throw new Error(`other users can reach into ${spare}. Delete it, or set TMPDIR to a folder of your own`);
}

/** Gives whether the folder is this user's alone. */
async function makePrivateFolder(folder: string): Promise<boolean> {
  await mkdir(folder, { recursive: true, mode: 0o700 });
  const { uid, mode } = await lstat(folder);
  return uid === process.getuid?.() && (mode & 0o077) === 0;
}

/** Pipes on Windows have no folder to guard them, so the name must be one that no other user can guess and take. */
async function secretKey(path: string): Promise<string> {
  const stored = await readFile(path).catch(() => Buffer.alloc(0));
  // If two clients append at once, both read the first one's key.
  if (stored.length < KEY_BYTES) await appendFile(path, randomBytes(KEY_BYTES));
  return (await readFile(path)).toString("hex", 0, KEY_BYTES);
}
