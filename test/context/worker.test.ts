import { once } from "node:events";
import { join, resolve } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { WorkspaceContext } from "../../extension/context/workspace-context.ts";
import { folderWith } from "../support/sandbox.ts";
import { FIXTURES } from "./fixtures.ts";

function start(runtime = resolve("dist")) {
  const [notices, progress] = [[], []];
  const context = new WorkspaceContext(runtime, {
    onNotice: (notice) => notices.push(notice),
    onProgress: (step) => progress.push(step),
  });
  onTestFinished(() => context.dispose());
  const sources = async (path, without = ["similar"]) => {
    const snippets = await context.snippets({
      path,
      line: 1,
      column: 5,
      shown: { first: 0, last: 1 },
      tokens: 300,
      without,
    });
    return snippets.map(({ source }) => source);
  };
  return { context, notices, progress, sources };
}

const typeLoad = { start: { line: 1, column: 0 }, end: { line: 1, column: 0 }, text: "load(" };

test("the worker indexes with progress, answers, and ends when disposed", async () => {
  const root = folderWith({ "b.py": "def load(a):\n    pass\n", "c.swift": FIXTURES.swift.library[1].repeat(2000) });
  const { context, notices, progress, sources } = start();
  const path = join(root, "a.py");
  const indexing = context.setRoots([root]);
  context.open(path, "if a:\n");
  expect(await context.surroundings({ path, line: 1, column: 0 })).toEqual({ emptyBlockHeader: 0 });
  await indexing;
  expect(progress).toEqual([{ done: 0, total: 2 }, undefined]);
  context.edit(path, [typeLoad]);
  expect(await sources(path)).toContain("definitions");
  // So much Swift would make V8 optimize its grammar, which takes gigabytes within seconds and then aborts.
  expect((await context.usage()).peakBytes).toBeLessThan(400e6);

  context.open(path, "a".repeat(5_000_000));
  expect(await sources(path)).toEqual([]);
  expect(notices).toEqual([expect.stringContaining("over 2000000 characters")]);

  const [exit, pending] = [once(context.worker.child, "exit"), sources(path)];
  context.dispose();
  expect(await pending).toEqual([]);
  await exit;
});

test("after a crash it resumes with the edited texts, after two it is lexical, and after three it is silent", async () => {
  const root = folderWith({ "b.py": "def load(a):\n    pass\n" });
  const { context, notices, sources } = start();
  const path = join(root, "a.py");
  await context.setRoots([root]);
  context.open(path, "\n");
  context.edit(path, [typeLoad]);
  const seen = [];
  for (let crash = 0; crash < 3; crash++) {
    context.worker.child.kill("SIGKILL");
    expect(await sources(path)).toEqual([]);
    await context.indexing;
    seen.push([await sources(path), await sources(path, ["definitions"])].flat());
  }
  expect(seen).toEqual([["definitions", "similar"], ["similar"], []]);
  expect(notices).toEqual(
    [/started again\.$/, /without grammars/, /no context/].map((pattern) => expect.stringMatching(pattern)),
  );
});

test("a worker that cannot start holds nothing up", async () => {
  const { context, notices, sources } = start(folderWith());
  await context.setRoots([folderWith()]);
  expect(await sources("a.py")).toEqual([]);
  expect(notices.at(-1)).toMatch(/could not be run \(ENOENT\).*no context/);
});
