#!/usr/bin/env node
// Stands in for the `code` executable, so that @vscode/test-electron runs its suite in code-server.
import { parseArgs } from "node:util";
import { startCodeServer } from "./code-server.ts";

const { values, positionals } = parseArgs({ strict: false });
const { extensionDevelopmentPath, extensionTestsPath } = values;
const editor = await startCodeServer({ folder: values["user-data-dir"], extensions: values["extensions-dir"] });

const { promise: exited, resolve: exit } = Promise.withResolvers();
setTimeout(exit, 280_000, 124);
await editor.page.exposeFunction("codeAutomationLog", (_, args) => console.log(...args));
await editor.page.exposeFunction("codeAutomationExit", exit);
await editor.open(positionals[0], { extensionDevelopmentPath, extensionTestsPath });
const code = await exited;
await editor.close();
process.exit(code);
