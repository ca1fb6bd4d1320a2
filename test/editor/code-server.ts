import { execFileSync, spawn } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { chromium } from "playwright-core";

const QUIET = {
  "workbench.startupEditor": "none",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.enableExperiments": false,
  "chat.disableAIFeatures": true,
  "telemetry.telemetryLevel": "off",
  "extensions.autoCheckUpdates": false,
  "extensions.ignoreRecommendations": true,
  "files.autoSave": "off",
  "git.enabled": false,
  "typescript.disableAutomaticTypeAcquisition": true,
};
const OFFLINE = ["--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND , EXCLUDE 127.0.0.1"];
const VIEWPORT = { width: 1100, height: 560 };
const SERVER_FLAGS = ["telemetry", "update-check", "proxy", "workspace-trust"].map((name) => `--disable-${name}`);

export const EDITOR_NODE = join(process.env.TEST_CODE_SERVER, "bin/node");

function command(folder, extensions, args, env) {
  const entry = join(process.env.TEST_CODE_SERVER, "share/code-server/out/node/entry.js");
  const places = { config: join(folder, "config.yaml"), "user-data-dir": folder, "extensions-dir": extensions };
  const own = { EXTENSIONS_GALLERY: "{}", XDG_DATA_HOME: folder, XDG_RUNTIME_DIR: folder };
  const options = Object.entries(places).map(([name, path]) => `--${name}=${path}`);
  return [EDITOR_NODE, [entry, ...options, ...args], { env: { ...process.env, ...own, ...env }, detached: true }];
}

export function installExtension(folder, extensions, vsix) {
  execFileSync(...command(folder, extensions, ["--install-extension", vsix]));
}

/** A real VS Code server that keeps its data in `folder`, and a browser page for it. */
export async function startCodeServer({ folder, extensions, settings = {}, env = {}, viewport = VIEWPORT }) {
  // A remote window reads machine settings, such as Galerne's, from a file of their own.
  for (const scope of ["User", "Machine"]) {
    mkdirSync(join(folder, scope), { recursive: true });
    writeFileSync(join(folder, scope, "settings.json"), JSON.stringify({ ...QUIET, ...settings }));
  }
  const server = spawn(
    ...command(folder, extensions, ["--auth=none", "--bind-addr=127.0.0.1:0", ...SERVER_FLAGS], env),
  );
  server.stderr.resume();
  const url = await new Promise((resolve, reject) => {
    server.on("exit", () => reject(new Error("code-server ended before it listened")));
    createInterface(server.stdout).on(
      "line",
      (line) => /listening on http/.test(line) && resolve(/http:\S+/.exec(line)[0]),
    );
  });

  // The software adapter's folder has libraries that Chromium must not load in place of the system's.
  const launch = {
    executablePath: process.env.TEST_BROWSER,
    args: OFFLINE,
    env: { ...process.env, LD_LIBRARY_PATH: "" },
  };
  const browser = await chromium.launch(launch);
  const page = await browser.newPage({ viewport });
  page.setDefaultTimeout(90_000);
  return {
    page,
    /** `payload` has the workbench's start-up options, each of which is a path. */
    async open(workspace, payload) {
      const entries = Object.entries(payload).map(([key, path]) => [
        key,
        `vscode-remote://${new URL(url).host}${path}`,
      ]);
      await page.goto(
        `${url}?${new URLSearchParams({ [workspace.endsWith(".code-workspace") ? "workspace" : "folder"]: workspace, payload: JSON.stringify(entries) })}`,
      );
    },
    async close() {
      await browser.close();
      process.kill(-server.pid);
    },
  };
}
