import { globSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { defineConfig } from "vitest/config";

/** Galerne finds the models of other tools, and those of whoever runs the tests must not take part. */
const user = resolve(".cache/test-user");
const OWN_USER = {
  HOME: user,
  USERPROFILE: user,
  OLLAMA_MODELS: join(user, "ollama"),
  HF_HUB_CACHE: join(user, "hub"),
  LLAMA_CACHE: "",
};

/** These run by themselves, since a completion that waits for a busy processor is dropped. */
const IN_BROWSER = [
  "test/webview/**/*.test.ts",
  ...globSync("test/**/*.test.ts").filter((path) => /installed-editor|run-in-host/.test(readFileSync(path, "utf8"))),
];
const ALONE = { fileParallelism: false };

const project = (name, test) => ({ extends: true, test: { name, ...test } });

export default defineConfig({
  plugins: [
    {
      name: "text",
      transform: (code, id) => (/\.(wgsl|scm)$/.test(id) ? `export default ${JSON.stringify(code)};` : undefined),
    },
  ],
  test: {
    // Compiling shaders and waiting for other processes leave a core idle. More than two files would only slow each other down.
    maxWorkers: 2,
    testTimeout: 300_000,
    hookTimeout: 300_000,
    projects: [
      project("product", {
        env: OWN_USER,
        include: ["test/**/*.test.ts"],
        exclude: ["test/reference/**", ...IN_BROWSER],
      }),
      project("product-in-browser", {
        env: OWN_USER,
        ...ALONE,
        include: IN_BROWSER,
        globalSetup: "test/support/run-folder.ts",
      }),
      project("reference", { include: ["test/reference/*.test.ts"] }),
      project("editor-bench", { ...ALONE, include: ["test/editor/*.bench.ts"] }),
    ],
  },
});
