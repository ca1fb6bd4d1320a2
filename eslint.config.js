import { defineConfig, globalIgnores } from "eslint/config";
import { posix } from "node:path";
import typescript from "typescript-eslint";

const SHARED = ["engine/service/protocol.ts", "engine/explain.ts"];
const FEATURES = ["extension/chat/", "extension/completion/", "extension/context/", "extension/refactor/"];
const BELOW_FEATURES = ["extension/providers/", "extension/text/", "extension/workspace/", ...SHARED];
const DEVICE = ["engine/device.ts", "engine/explain.ts", "engine/scratch.ts", "engine/text/"];

/** What each part may import besides itself. A file belongs to the first part that its path starts with. */
const MAY_IMPORT = {
  "extension/editor/": [...FEATURES, ...BELOW_FEATURES, "vscode"],
  "extension/cli/": [...FEATURES, ...BELOW_FEATURES, "package.json"],
  "extension/chat/": ["extension/context/", "extension/refactor/", ...BELOW_FEATURES],
  "extension/refactor/": ["extension/context/", ...BELOW_FEATURES],
  "extension/completion/": ["extension/context/", ...BELOW_FEATURES],
  "extension/context/": BELOW_FEATURES,
  "extension/providers/servers/": [
    ...SHARED,
    "extension/providers/provider.ts",
    "extension/providers/unless-aborted.ts",
    "extension/text/",
    "engine/environment.ts",
    "engine/store/checked.ts",
    "engine/text/",
  ],
  "extension/providers/": ["extension/text/", ...SHARED],
  "extension/workspace/": ["extension/text/"],
  "extension/text/": [],
  "engine/service/": ["engine/"],
  "engine/decode/": DEVICE,
  "engine/gpu/": [...DEVICE, "engine/store/", "kernels/"],
  "engine/cpu/": DEVICE,
  "engine/store/": ["engine/environment.ts", "engine/explain.ts", "engine/text/", "kernels/"],
  "engine/text/": [],
  "engine/device.ts": ["kernels/"],
  "engine/environment.ts": [],
  "engine/explain.ts": [],
  "engine/scratch.ts": [],
  "kernels/": [],
  "webview/": ["extension/chat/panel-messages.ts", "extension/text/"],
};

const importDirection = {
  create(context) {
    const file = context.filename.slice(context.cwd.length + 1).replaceAll("\\", "/");
    const part = Object.keys(MAY_IMPORT).find((part) => file.startsWith(part));
    const check = ({ source }) => {
      if (!source || !(source.value.startsWith(".") || source.value === "vscode")) return;
      const target = source.value === "vscode" ? "vscode" : posix.join(posix.dirname(file), source.value);
      if (part && [part, ...MAY_IMPORT[part]].some((allowed) => target.startsWith(allowed))) return;
      context.report({ node: source, message: `${part ?? file} may not import ${target}. See docs/architecture.md.` });
    };
    return { "ImportDeclaration, ImportExpression, ExportNamedDeclaration, ExportAllDeclaration": check };
  },
};

export default defineConfig(
  globalIgnores(["dist", ".cache", ".vscode-test"]),
  typescript.configs.recommended,
  {
    files: ["{extension,engine,kernels,bench,scripts}/**/*.ts", "webview/**/*.{ts,tsx}"],
    extends: [typescript.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      "@typescript-eslint/explicit-function-return-type": ["error", { allowExpressions: true }],
      "@typescript-eslint/switch-exhaustiveness-check": ["error", { considerDefaultExhaustiveForUnions: true }],
    },
  },
  {
    files: ["extension/**/*.ts"],
    rules: {
      "no-restricted-properties": [
        "error",
        { object: "Promise", property: "try", message: "VS Code's Node 22 lacks it." },
      ],
    },
  },
  {
    files: ["test/**/*.ts"],
    rules: {
      "no-restricted-syntax": [
        "error",
        {
          selector: "ExpressionStatement > CallExpression > .callee[object.name=fc][property.name=assert]",
          message: "Await fc.assert, or its test ends before the property has run.",
        },
      ],
    },
  },
  {
    files: ["{extension,engine,kernels}/**/*.ts", "webview/**/*.{ts,tsx}"],
    plugins: { galerne: { rules: { "import-direction": importDirection } } },
    rules: { "galerne/import-direction": "error" },
  },
);
