import { resolve } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { terminalMentions } from "../../extension/cli/mentions.ts";
import { DiskWorkspace } from "../../extension/workspace/disk/disk-workspace.ts";
import { folderWith, writeFiles } from "../support/sandbox.ts";
import { CANARY, project, tokensIn } from "./support.ts";

const letters = (number) => [...String(number)].map((digit) => "bcdfghjklm"[digit]).join("");
const handler = (index) =>
  `import { openStore } from "../core/store";\n\nexport function handle${letters(index)}(input: string) {\n  return openStore(input).size + ${index};\n}\n`;
const RETRY = `/** Waits longer each time. */\nexport function retryWithBackoff(attempt: number) {\n  return 2 ** attempt;\n}\n`;
const UNUSED = Array.from({ length: 30 }, (_, index) => `export function neverCalled${index}() {}\n`);
const FILES = {
  "README.md": "# Shop\n\nIt sells lamps.\n",
  "core/store.ts": `${UNUSED.join("")}export function openStore(\n  name: string,\n) {\n  return new Map();\n}\n`,
  "net/wire.ts": `${"export function unrelated() {\n  return 1;\n}\n\n".repeat(3)}${RETRY}`,
  "test/wire.test.ts": `test("retries with backoff", () => retryWithBackoff(1));\n`,
  ...Object.fromEntries(Array.from({ length: 120 }, (_, index) => [`handlers/h${index}.ts`, handler(index)])),
};
const QUESTION = "@repo How are requests retried?";
const headingsIn = (text) => text.match(/^File .*/gm);

test("it quotes the definition that plain words point to, and no more because there is room", async () => {
  const { one } = await project(FILES);
  for (const budget of [1000, 200_000]) {
    const { text, tokens } = await one(QUESTION, budget);
    expect(text.slice(text.lastIndexOf("File net/wire.ts"))).toMatch(/Waits longer[^`]*2 \*\* attempt;\n}\n```$/);
    expect(text).not.toContain("File handlers/");
    expect(tokens).toBeLessThanOrEqual(Math.min(budget, 3500));
  }
});

test("a small map keeps what other files use, and a vague question gets the README", async () => {
  const { text } = await (await project(FILES)).one("What does this project do? @repo", 150);
  expect(text).toContain("  31: export function openStore(name: string)\n");
  expect(text).not.toContain("neverCalled9");
  expect(text).toContain("It sells lamps.");
});

test("a folder that does not fit is packed, from its own files alone", async () => {
  const { one, at } = await project(FILES);
  const { text, notice, paths } = await one("In @handlers/, what of handlejj?", 600);
  expect(headingsIn(text).at(-1)).toBe("File handlers/h66.ts:1-5");
  expect(paths.filter((path) => !path.startsWith(at("handlers")))).toEqual([]);
  expect(notice).toContain("Not all of it fits");
});

test("the same files give the same pack, in whatever order they were indexed", async () => {
  const [fresh, grown] = [await project(FILES), await project({ "core/store.ts": "old" })];
  const names = Object.keys(FILES).reverse();
  writeFiles(grown.root, FILES);
  await grown.context.changed(names.map(grown.at));
  const question = "@repo Which handlers open the store?";
  expect((await grown.one(question, 2000)).text).toBe((await fresh.one(question, 2000)).text);
});

test("changes and rules that the index was not told of hold at once", async () => {
  const { one, root } = await project({ ...FILES, "keys/retry.ts": `export const retries = "${CANARY}";\n` });
  expect((await one(QUESTION)).text).toContain(CANARY);
  writeFiles(root, { ".galerneignore": "keys/\n", "net/wire.ts": RETRY.replace("2 **", "3 **") });
  const { text } = await one(QUESTION);
  expect(text).toContain("3 ** attempt");
  expect(text).not.toMatch(new RegExp(`${CANARY}|keys/`));
});

test("a terminal's worker waits for the whole index", async () => {
  const { mentions, dispose } = terminalMentions(new DiskWorkspace([folderWith(FILES)]), resolve("dist"));
  onTestFinished(dispose);
  const budget = { tokens: 1000, countTokens: async (text) => tokensIn(text) };
  expect((await mentions.attach(QUESTION, budget))[0].text).toMatch(/of its 124 files[^]*2 \*\* attempt/);
  const attachments = await mentions.attach("@wire.ts @openStore @selection", budget);
  expect(attachments.map(({ label, notice }) => notice ?? label)).toEqual([
    "net/wire.ts",
    "openStore (core/store.ts:31-35)",
    "A terminal has no selection. Name the lines, as in @src/app.ts:10-24.",
  ]);
});
