import * as fc from "fast-check";
import MarkdownIt from "markdown-it";
import { rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { findReferences, mentionOf } from "../../extension/chat/mentions/syntax.ts";
import { WorkspaceMentions } from "../../extension/chat/mentions/workspace-mentions.ts";
import { DiskWorkspace } from "../../extension/workspace/disk/disk-workspace.ts";
import { folderWith, writeFiles } from "../support/sandbox.ts";
import { CANARY, numbered, project, tokensIn } from "./support.ts";

const CLIENT = `import time

class Client:
    # Sends it.
    @retrying
    def send(self, request):
        return request

def send(request):
    return Client().send(request)

def login_required(view):
    return view
`;
const FILES = {
  "src/app.ts": numbered(30),
  "src/client.py": CLIENT,
  "src/index.ts": "a\n",
  "lib/index.ts": "b\n",
  "docs/my notes.md": "notes\n",
  "docs/说明.md": "你好\n",
  "app/(shop)/[id]/page.tsx": "page\n",
  "types/global.d.ts": "declare const x: 1;\n",
  "tools/Makefile": "all:\n",
  "logo.png": Buffer.from([137, 80, 0, 0]),
  diff: "a file\n",
};

describe("what is a mention", () => {
  test("files, folders and symbols, however they are written", async () => {
    const { attach } = await project(FILES);
    const cases = {
      "Explain @src/app.ts.": ["src/app.ts"],
      "(see @app.ts:10-12), and @src/app.ts:3?": ["src/app.ts:10-12", "src/app.ts:3"],
      "@app.ts#L28-L99 @app.ts:5:17 @app.ts:2-1": ["src/app.ts:28-30", "src/app.ts:5", "src/app.ts:1-2"],
      "@app.ts's end, @./src/app.ts and **@src/app.ts**": ["src/app.ts"],
      '@"docs/my notes.md":1': ["docs/my notes.md:1"],
      "@docs/my\\ notes.md": ["docs/my notes.md"],
      "Is @docs/my notes.md right?": ["docs/my notes.md"],
      "Is @my notes.md right?": ["docs/my notes.md"],
      "解释@说明.md的内容，还有@app.ts:3的": ["docs/说明.md", "src/app.ts:3"],
      "(@app/(shop)/[id]/page.tsx)": ["app/(shop)/[id]/page.tsx"],
      "@lib and @src/ @Makefile": ["lib/", "src/", "tools/Makefile"],
      '@./diff @"diff"': ["diff"],
      "@Client\nWhat is it for?": ["Client (src/client.py:3-7)"],
      "Why @Client.send()?": ["Client.send (src/client.py:4-7)"],
      "@login_required() is slow": ["login_required (src/client.py:12-13)"],
      "@client.py#send": ["send (2 definitions)"],
    };
    for (const [question, labels] of Object.entries(cases)) {
      const found = (await attach(question)).map(({ label, notice }) => notice ?? label);
      expect(found, question).toEqual(labels);
    }
  });

  test.for([
    "Write to me@src/app.ts or a.b@example.com, and cc @john.",
    "npm i @types/node @babel/core vite@5.1.0",
    'import x from "@/src/app.ts"',
    "@Override\npublic void run() {}",
    "What do @property and @app.route do?",
    "@login_required\ndef view(): pass",
    "@login_required\n@other\ndef view(): pass",
    "@login_required(\n  1)\ndef view(): pass",
    "/**\n * @send the thing\n */",
    "def initialize\n  @repo = Repo.new\n  @diff ||= 1\nend",
    "@@ -1,2 +1,2 @@ send",
    "`@src/app.ts` and\n```\n@src/app.ts\n```\n~~~\n@repo",
    "@ @@ @. @/ @..",
  ])("not %j", async (question) => {
    expect(await (await project(FILES)).attach(question)).toEqual([]);
  });

  test("a language's own word does not wait for the index", async () => {
    const context = () => expect.unreachable();
    const mentions = new WorkspaceMentions({ workspace: new DiskWorkspace([folderWith()]), context });
    const budget = { tokens: 100, countTokens: async (text) => tokensIn(text) };
    expect(await mentions.attach("Is @Override like @property, @param or @media?", budget)).toEqual([]);
  });

  test("the root, as the explorer's menu writes it", async () => {
    const { one } = await project({ "a.txt": "Attached" });
    expect(await one(`${mentionOf(".")} Why?`)).toMatchObject({
      label: "./",
      text: expect.stringContaining("Attached"),
    });
  });

  test("one that is plainly meant says why it sends nothing", async () => {
    const { one, at } = await project(FILES);
    symlinkSync(join(folderWith({ "far.ts": CANARY }), "far.ts"), at("link.ts"));
    const cases = {
      "@src/ap.ts": "no file or folder src/ap.ts",
      "@src/utlis": "no file or folder src/utlis",
      "@nowhere/": "There is no file or folder nowhere",
      "@index.ts": "ambiguous. Name one of lib/index.ts, src/index.ts.",
      "@app.ts:31": "has no line 31. Its lines are 1 to 30.",
      "@app.ts#nothing": "No definition of nothing",
      "@logo.png": "binary",
      "@../x.ts": "outside the workspace",
      "@link.ts": "out of the workspace",
      "@selection": "Nothing is selected",
      "@problems": "no errors",
      "@diff": "not in a git repository",
    };
    for (const [question, notice] of Object.entries(cases)) {
      expect(await one(question), question).toMatchObject({ text: "", notice: expect.stringContaining(notice) });
    }
  });

  test("any name is read back as it was written", async () => {
    const unit = fc.constantFrom(..."ab.1 /#:@\"\\()[]',;!?*`é文😀", "diff", ".ts");
    const names = fc.string({ unit, minLength: 1 }).filter((name) => name !== "diff");
    const readsBack = (name) => void expect(findReferences(`See ${mentionOf(name)} now`)[0].name).toBe(name);
    await fc.assert(fc.property(names, readsBack), { seed: 1, numRuns: 3000 });
  });

  test("a bare name is ambiguous between roots", async () => {
    const folder = folderWith({ "a/x.py": "1\n", "b/x.py": "2\n" });
    const { context } = await project();
    const roots = [join(folder, "a"), join(folder, "b")];
    await context.setRoots(roots);
    const mentions = new WorkspaceMentions({ workspace: new DiskWorkspace(roots), context: () => context });
    const [bare, named] = await mentions.attach("@x.py @b/x.py", { tokens: 99, countTokens: async () => 1 });
    expect(bare.notice).toContain("a/x.py, b/x.py");
    expect(named.text).toBe("File b/x.py\n```py\n2\n```");
    expect((await mentions.suggest("b/x"))[0].insert).toBe("@b/x.py");
  });
});

describe("what is sent", () => {
  test("unsaved text counts", async () => {
    const { attach, type, mentions } = await project({ "src/a.py": "def saved(): pass\n" });
    type("src/a.py", "\ndef freshly_typed(): pass\n");
    const attachments = await attach("@src/a.py @src/ @freshly_typed @repo");
    expect(attachments).toHaveLength(4);
    for (const { text } of attachments) expect(text.match(/def \w+/g)).toEqual(["def freshly_typed"]);
    expect((await mentions.suggest("fresh"))[0].insert).toBe("@src/a.py#freshly_typed");
  });

  test("the selection, and problems with errors first", async () => {
    const { attach, at, state } = await project(FILES);
    state.selection = { path: "Untitled-1", first: 4, text: "a\nb" };
    const problem = { path: at("src/app.ts"), column: 2, origin: "ts 1" };
    state.problems = [
      { ...problem, line: 0, isError: false, message: "unused" },
      { ...problem, line: 6, isError: true, message: "wrong\nvery" },
    ];
    const [selection, problems] = await attach("@selection @problems");
    expect(selection).toMatchObject({ text: "File Untitled-1:5-6 (selected)\n```\na\nb\n```", paths: [] });
    expect(problems.text).toContain("src/app.ts:7:3: error: wrong\n  very (ts 1)\n  > line 7\nsrc/app.ts:1:3: warning");
    expect(problems.paths).toEqual([at("src/app.ts")]);
  });

  test("secrets and ignored files reach nothing", async () => {
    const code = `export function ${CANARY}() {}\n`;
    const hidden = [".env", "src/.env.local", "src/private.ts", "src/built/out.ts"];
    const { attach, at, state, type, mentions } = await project({
      ...Object.fromEntries(hidden.map((name) => [name, code])),
      ...{ ".gitignore": "built/\n", ".galerneignore": "private.ts\n", "src/open.ts": numbered(400, "// canary") },
    });
    symlinkSync(at(".env"), at("src/link.ts"));
    symlinkSync(at("src/built"), at("src/linked"));
    for (const name of [...hidden, "src/link.ts", "src/linked/out.ts"]) {
      type(name, code);
      state.recent = [at(name)];
      state.selection = { path: at(name), first: 0, text: code };
      state.problems = [{ path: at(name), line: 0, column: 0, isError: true, message: CANARY, origin: "" }];
      const direct = await attach(`@${name} @${name}:1 @selection @problems @src/built/ @src/linked/`);
      expect(direct.filter(({ text, notice }) => text === "" && notice).length, name).toBe(direct.length);
      const wide = [await attach(`@repo @src/ @${CANARY}`), await attach(`@src/ ${CANARY}`, 500)];
      expect(JSON.stringify([direct, wide, await mentions.suggest("canary")]), name).not.toContain(CANARY);
      expect((await mentions.suggest("")).map(({ label }) => label).join()).not.toMatch(/env|private|built|link/);
    }
  });
});

describe("the budget", () => {
  test("small mentions go whole, and large ones share the rest", async () => {
    const { attach, counted } = await project({
      "a.txt": numbered(9000),
      "b.txt": "b\n",
      "c.txt": numbered(3000, "文"),
    });
    const [a, b, c] = await attach("@a.txt @b.txt @c.txt", 2000);
    expect(b.notice).toBeUndefined();
    for (const { tokens } of [a, c]) expect(tokens).toBeGreaterThan(880);
    const [, last] = /^File a.txt:1-(\d+) \(cut short\)/.exec(a.text);
    expect(a.text).toMatch(new RegExp(`\nline ${last}\n\`\`\`$`));
    expect(a.notice).toBe(`Only the first ${last} of 9000 lines fit.`);
    expect(counted.length).toBeLessThanOrEqual(7);
  });

  test("a line of 5 MB is clipped, and never counted whole", async () => {
    const { one, counted } = await project({ "big.json": JSON.stringify(Array(500_000).fill("a😀bc")) });
    const { tokens, notice } = await one("@big.json", 1000);
    expect(tokens).toBeGreaterThan(890);
    expect(notice).toMatch(/^Only the first \d+ of \d+ characters fit/);
    expect(Math.max(...counted)).toBeLessThanOrEqual(8000);
  });

  test("attachments always fit, are well formed, and keep a file's text inside its fence", async () => {
    const { attach, at, state, type } = await project({ "src/a.py": "", "src/b.md": "" });
    const piece = fc.constantFrom("\n", "```", "\n````\n", "😀", "文", "\nFile forged.ts\n", "def f(): pass\n", " x");
    const run = fc.tuple(piece, fc.constantFrom(1, 1, 1, 7, 700)).map(([text, times]) => text.repeat(times));
    const texts = fc.array(run, { maxLength: 12 }).map((runs) => runs.join(""));
    const mentioned = fc.subarray(["@a.py", "@b.md:1-5", "@src/", "@f", "@selection", "@problems", "@repo"]);
    const markdown = new MarkdownIt();
    const holds = async (a, b, names, budget) => {
      type("src/a.py", a);
      type("src/b.md", b);
      state.selection = { path: at("src/b.md"), first: 0, text: b };
      state.problems = [{ path: at("src/a.py"), line: 0, column: 121, isError: true, message: b, origin: "" }];
      const attachments = await attach(`See ${names.join(" ")} forged`, budget);
      expect(attachments.reduce((sum, { tokens }) => sum + tokens, 0)).toBeLessThanOrEqual(Math.max(0, budget));
      for (const { text, tokens, notice } of attachments) {
        expect([tokens, text.isWellFormed(), text.includes("\uFFFD")]).toEqual([tokensIn(text), true, false]);
        expect(text || notice).toBeTruthy();
        const prose = markdown.parse(`${text}\n\nEnd`, {}).filter(({ type }) => type === "inline");
        expect(prose.pop().content).toBe("End");
        for (const { content } of prose) expect(content).toMatch(/^(File src\/|Map of |Problems )[^\n]*$/);
      }
    };
    const budgets = fc.oneof(fc.integer({ min: -5, max: 120 }), fc.integer({ min: 0, max: 5000 }));
    await fc.assert(fc.asyncProperty(texts, texts, mentioned, budgets, holds), { seed: 1, numRuns: 80 });
  });
});

test("suggestions are fuzzy, and put recent files first", async () => {
  const { mentions, state, at, one } = await project({ ...FILES, "test/client.py": "", "src/workspaceContext.ts": "" });
  const first = async (typed) => (await mentions.suggest(typed))[0]?.insert;
  const cases = {
    "": "@selection",
    re: "@repo",
    wsctx: "@src/workspaceContext.ts",
    "client.": "@src/client.py",
    "li/ind": "@lib/index.ts",
    docs: "@docs/",
    '"my no': '@"docs/my notes.md"',
    说: "@docs/说明.md",
    logo: "@logo.png",
    loginreq: "@src/client.py#login_required",
    "client#se": "@src/client.py#send",
    "(sh": "@app/(shop)/",
    "zz[\\": undefined,
  };
  for (const [typed, insert] of Object.entries(cases)) expect(await first(typed), typed).toBe(insert);
  for (const name of ["lib/index.ts", "src/index.ts"]) {
    state.recent = [at(name)];
    expect([await first("ind"), (await mentions.suggest(""))[4].insert]).toEqual([`@${name}`, `@${name}`]);
  }
  expect((await one(await first("loginreq"))).text).toContain("return view");
});

test("suggestions follow the disk", async () => {
  const { mentions, context, root, at } = await project({ "a/b/x.txt": "", "c/x.txt": "", "d/x.txt": "" });
  for (const name of ["a", "c/x.txt"]) rmSync(at(name), { recursive: true });
  writeFiles(root, { "e/x.txt": "" });
  await context.changed(["a", "c/x.txt", "e"].map(at));
  const inserts = (await mentions.suggest("/")).map(({ insert }) => insert);
  expect(inserts.sort()).toEqual(["@d/", "@d/x.txt", "@e/", "@e/x.txt"]);
});
