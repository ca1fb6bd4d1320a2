import { execFile } from "node:child_process";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { onTestFinished } from "vitest";
import { EngineProcess } from "../../extension/providers/engine-process.ts";
import { LocalEngine } from "../../extension/providers/local-engine.ts";

/** A temporary folder with `files` in it, which lasts as long as the test. */
export function folderWith(files = {}) {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "galerne-")));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true, maxRetries: 5 }));
  writeFiles(folder, files);
  return folder;
}

export function writeFiles(folder, files) {
  for (const [name, contents] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), contents);
  }
}

/** A client of the built engine in `home`. */
export function engineIn(home, onProgress) {
  const engine = new LocalEngine(new EngineProcess(resolve("dist"), home), onProgress);
  onTestFinished(() => engine.dispose());
  return engine;
}

/** Runs the built command line. */
export function galerne(args, { input = "", env, cwd, script = resolve("dist/cli.js") }) {
  return new Promise((done) => {
    const options = { cwd, env: { ...process.env, ...env } };
    const child = execFile(process.execPath, [script, ...args], options, (error, stdout, stderr) =>
      done({ code: error?.code ?? 0, stdout, stderr, json: () => JSON.parse(stdout) }),
    );
    child.stdin.on("error", () => {}).end(input);
  });
}

export function isRunning(pid) {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}
