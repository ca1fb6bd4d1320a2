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

export default defineConfig({
  plugins: [
    {
      name: "text",
      transform: (code, id) => (/\.(wgsl|scm)$/.test(id) ? `export default ${JSON.stringify(code)};` : undefined),
    },
  ],
  test: {
    // The software adapter uses every core, so files that ran side by side would only time each other out.
    fileParallelism: false,
    testTimeout: 300_000,
    hookTimeout: 300_000,
    projects: [
      {
        extends: true,
        test: {
          name: "product",
          include: ["test/**/*.test.ts"],
          exclude: ["test/reference/**"],
          env: OWN_USER,
          globalSetup: "test/support/run-folder.ts",
        },
      },
      { extends: true, test: { name: "reference", include: ["test/reference/*.test.ts"] } },
      { extends: true, test: { name: "editor-bench", include: ["test/editor/*.bench.ts"] } },
    ],
  },
});
