// From a fresh clone to a real completion, and then to VS Code with the extension loaded.
import { spawnSync } from "node:child_process";
import { mkdir, writeFile } from "node:fs/promises";
import { resolve } from "node:path";
import type { ModelListing } from "../engine/service/protocol.ts";
import { build } from "./build.ts";
import { galerne } from "./galerne.ts";

const DEMO = ".cache/demo/fibonacci.py";
const LINES = [
  "def fibonacci(n):",
  '    """Return the nth Fibonacci number."""',
  "    if n < 2:",
  "        return n",
  "    return fib",
];

/** The smallest recommended model, or the starter if the hub will not give that. */
function fetchModel(): string {
  const { models } = galerne<{ models: ModelListing[] }>("models");
  const [wanted, starter] = ["recommended", "starter"].map(
    (it) => models.find(({ standing }) => standing === it)!.name,
  );
  try {
    galerne("pull", wanted!);
    return wanted!;
  } catch {
    // The command has just given the cause, in one line.
    console.log(`Using the starter model, ${starter}.`);
    galerne("pull", starter!);
    return starter!;
  }
}

async function showCompletion(model: string): Promise<void> {
  await mkdir(resolve(DEMO, ".."), { recursive: true });
  await writeFile(DEMO, `${LINES.join("\n")}\n`);
  const place = `${resolve(DEMO)}:${LINES.length}:${LINES.at(-1)!.length + 1}`;
  type Result = { text: string; line: string; reason: string | null; device: string };
  const { text, line, reason, device } = galerne<Result>(
    "complete",
    place,
    "--model",
    model,
    "--workspace",
    resolve(DEMO, ".."),
  );
  if (reason !== null) throw new Error(`${model} gave no suggestion: ${reason}.`);
  console.log(`\n${[...LINES.slice(0, -1), line].join("\n")}\n`);
  console.log(`${model} wrote ${JSON.stringify(text)} on the ${device.toUpperCase()}.`);
}

function openEditor(): void {
  // On Windows `code` is a batch file, which only a shell runs.
  const code = (args: string): boolean => spawnSync(`code ${args}`, { shell: true, stdio: "ignore" }).status === 0;
  const quoted = (path: string): string =>
    process.platform === "win32" ? `"${path}"` : `'${path.replaceAll("'", "'\\''")}'`;
  const opened = code(
    `--new-window --extensionDevelopmentPath=${quoted(resolve("."))} ${quoted(resolve(DEMO, ".."))} ${quoted(resolve(DEMO))}`,
  );
  console.log(
    opened
      ? "VS Code is opening with Galerne loaded. Type, and press Tab."
      : "To try it in VS Code, put `code` on the PATH and run this again, or install the .vsix from `npm run package`.",
  );
}

try {
  await build();
  await showCompletion(fetchModel());
  openEditor();
} catch (error) {
  console.error((error as Error).message);
  process.exitCode = 1;
}
