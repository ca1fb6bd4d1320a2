import { cpSync, existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync } from "node:fs";
import { renameSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { inject, onTestFinished, test } from "vitest";
import { packageExtension } from "../../scripts/package.ts";
import { galerne, writeFiles } from "../support/sandbox.ts";
import { installExtension, startCodeServer } from "./code-server.ts";
import { workbench } from "./workbench.ts";

const THEMES = {
  light: "Light Modern",
  dark: "Dark Modern",
  "high-contrast": "Default High Contrast",
  "high-contrast-light": "Default High Contrast Light",
};

const runFolder = inject("runFolder");
const shared = join(runFolder, "extensions");

/** The first test of a run that needs the .vsix packages and installs it. TEST_UNPACKAGED links the checkout instead. */
async function install() {
  if (existsSync(shared)) return;
  const folder = mkdtempSync(join(runFolder, "install-"));
  const [staged, vsix] = [join(folder, "extensions"), join(folder, "galerne.vsix")];
  mkdirSync(staged);
  if (process.env.TEST_UNPACKAGED) {
    symlinkSync(resolve("."), join(staged, "galerne.galerne"));
  } else {
    await packageExtension(vsix);
    installExtension(folder, staged, vsix);
  }
  renameSync(staged, shared);
}

/** The folder of extensions for a window in `folder`. One that is to be patched gets a copy. */
function extensionsFor(folder, patch) {
  if (!patch) return shared;
  const copy = join(folder, "extensions/galerne.galerne");
  for (const name of ["package.json", "media", "dist"]) {
    cpSync(join(galerneIn(shared), name), join(copy, name), { recursive: true, dereference: true });
  }
  patch(copy);
  return dirname(copy);
}

function galerneIn(extensions) {
  return join(
    extensions,
    readdirSync(extensions).find((name) => name.startsWith("galerne")),
  );
}

/**
 * VS Code with the packaged extension, a new GALERNE_HOME and a workspace of `files`, of which it shows `open`.
 * `theme` is a key of THEMES, and `viewport` is `{ width, height }`. `patch` may change the extension's folder.
 */
async function startEditor({
  files = {},
  open = Object.keys(files)[0],
  settings = {},
  env = {},
  theme = "light",
  viewport,
  patch,
}) {
  await install();
  const folder = mkdtempSync(join(runFolder, "editor-"));
  const extensions = extensionsFor(folder, patch);
  const installed = (path) => join(galerneIn(extensions), path);
  const workspace = join(folder, "project");
  mkdirSync(workspace);
  writeFiles(workspace, files);
  env = { GALERNE_HOME: join(folder, "home"), ...env };
  settings = { "workbench.colorTheme": THEMES[theme], ...settings };
  const { page, close, ...server } = await startCodeServer({ folder, extensions, settings, env, viewport });
  const machineSettings = join(folder, "Machine/settings.json");
  const editor = {
    ...workbench(page),
    page,
    workspace,
    home: env.GALERNE_HOME,
    installed,
    close,
    /** Loads the window again, which also restarts the extension. */
    reload: () => server.open(workspace, open ? { openFile: join(workspace, open) } : {}),
    /** A file of the workspace, as it is on disk. */
    read: (path) => readFileSync(join(workspace, path), "utf8"),
    settings: () => JSON.parse(readFileSync(machineSettings, "utf8")),
    /** VS Code notices the change a moment later, so wait for its effect. */
    configure: (changes) => writeFileSync(machineSettings, JSON.stringify({ ...editor.settings(), ...changes })),
    async setTheme(name) {
      editor.configure({ "workbench.colorTheme": THEMES[name] });
      const kind = { light: "vs", dark: "vs-dark", "high-contrast": "hc-black", "high-contrast-light": "hc-light" };
      await page.locator(`.monaco-workbench.${kind[name]}`).waitFor();
    },
    /** Runs the installed command line in the workspace, with the window's environment. */
    galerne: (args, options = {}) =>
      galerne(args, { ...options, env: { ...env, ...options.env }, cwd: workspace, script: installed("dist/cli.js") }),
    doctor: async () => (await editor.galerne(["doctor", "--json"])).json(),
  };
  await editor.reload();
  return editor;
}

/** A window that lasts as long as the test. */
export async function openEditor(options) {
  const editor = await startEditor(options);
  onTestFinished(async ({ task }) => {
    await recordFailure(editor, task);
    await editor.close();
  });
  return editor;
}

/**
 * A `test` whose tests share one window, which the first of them opens: `test("…", async ({ editor }) => …)`.
 * `options` are those of `openEditor`, or an async function that gives them.
 */
export function testInOneWindow(options) {
  return test.extend({
    sharedEditor: [
      // Vitest reads the names of a fixture's dependencies from this pattern.
      async ({}, use) => {
        const editor = await startEditor(typeof options === "function" ? await options() : options);
        await use(editor);
        await editor.close();
      },
      { scope: "file" },
    ],
    async editor({ sharedEditor, task }, use) {
      await use(sharedEditor);
      await recordFailure(sharedEditor, task);
    },
  });
}

async function recordFailure(editor, { name, result }) {
  if (result.state === "fail") await editor.screenshot(`failed-${name.replace(/\W+/g, "-").slice(0, 60)}`);
}
