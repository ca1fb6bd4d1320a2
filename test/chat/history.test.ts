import * as fc from "fast-check";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { appendFileSync, mkdtempSync, readFileSync, rmSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { afterAll, beforeAll, describe, expect, test, vi } from "vitest";
import { History } from "../../extension/chat/history/history.ts";
import { toMarkdown } from "../../extension/chat/history/markdown.ts";
import { bundle } from "../../scripts/esbuild.ts";
import { folderWith, writeFiles } from "../support/sandbox.ts";
import { allTextUnder, filesUnder, scriptedModel, untilAborted, windowWith } from "./support.ts";

const ENGINE = { forget: vi.fn() };

const questions = ({ turns }) => turns.map(({ question }) => question);
const wordsFile = ({ home, chat }) => filesUnder(home).find((path) => path.endsWith(`${chat.conversation.id}.jsonl`));
const titles = async (history, query) => (await history.list(query)).map(({ title }) => title);

async function windowThatAsked(...asked) {
  const window = await windowWith({ files: { "a.txt": "Attached" } });
  for (const question of asked) await window.ask(question);
  return window;
}

describe("real processes", () => {
  const folder = mkdtempSync(join(tmpdir(), "galerne-"));
  const script = join(folder, "writer.mjs");
  beforeAll(() => bundle("test/chat/writer.ts", script));
  afterAll(() => rmSync(folder, { recursive: true }));

  async function writer({ home, root, chat }, name, turns, bytes) {
    const child = spawn(process.execPath, [script, home, root, chat.conversation.id, name, turns, bytes]);
    let output = "";
    child.stdout.on("data", (data) => (output += data));
    const saved = once(child, "close").then(() => output.split("\n").slice(1, -1));
    await once(child.stdout, "data");
    return { child, saved, start: () => child.stdin.end("go") };
  }

  test("a kill in mid-write loses no saved turn, and no later one", async () => {
    const isTorn = (path) => readFileSync(path).at(-1) !== 0x0a;
    // A write this long can be cut by a kill. The tries end when one was.
    for (let [tries, wasTorn] = [0, false]; tries < 10 && !wasTorn; tries++) {
      const window = await windowThatAsked("First");
      const { child, start, saved } = await writer(window, "killed", 10, 8e6);
      const path = wordsFile(window);
      start();
      for (const deadline = Date.now() + 60_000; statSync(path).size < 8.1e6 && Date.now() < deadline;);
      child.kill("SIGKILL");
      const expected = ["First", ...(await saved), "Last"];
      wasTorn = isTorn(path);

      await (await window.again({ model: scriptedModel(undefined, { context: Infinity }) })).ask("Last");
      const { turns } = await window.history.open(window.chat.conversation.id);
      const done = turns.filter(({ answer }) => answer?.state === "done");
      expect(questions({ turns: done })).toEqual(expect.arrayContaining([...expected, "killed0"]));
      expect(turns.length - done.length).toBeLessThanOrEqual(1);
    }
  });

  test("two that add to one conversation at once lose nothing", async () => {
    const window = await windowThatAsked("First");
    const writers = await Promise.all([writer(window, "a", 12, 6e5), writer(window, "b", 12, 6e5)]);
    for (const { start } of writers) start();
    const saved = await Promise.all(writers.map(({ saved }) => saved));
    const conversation = await window.history.open(window.chat.conversation.id);
    for (const [index, name] of ["a", "b"].entries()) {
      expect(questions(conversation).filter((it) => it.startsWith(name))).toEqual(saved[index]);
    }
    expect(conversation.turns.slice(1).map(({ answer }) => answer.text.length)).toEqual(Array(24).fill(3e5));
  });
});

test("a file that ends at any byte keeps its whole records, and takes new ones", async () => {
  const window = await windowThatAsked("Één", "Two", "Three");
  const [path, { id }] = [wordsFile(window), window.chat.conversation];
  const bytes = readFileSync(path);
  const property = fc.asyncProperty(
    fc.integer({ min: bytes.indexOf("}\n") + 2, max: bytes.length }),
    async (length) => {
      writeFileSync(path, bytes.subarray(0, length));
      await (await window.history.open(id)).add({ type: "question", turn: "new", time: 1, text: "New", replaces: [] });
      const whole = bytes
        .subarray(0, length)
        .toString()
        .match(/"replaces":\[\]\}/g).length;
      expect(questions(await window.history.open(id))).toEqual([...["Één", "Two", "Three"].slice(0, whole), "New"]);
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 60 });
});

test("an answer that was never finished is there as far as it was saved", async () => {
  const window = await windowWith({
    model: scriptedModel((_, { say, signal }) => (say("Once"), untilAborted(signal))),
  });
  void window.ask("A story?");
  await vi.waitUntil(() => allTextUnder(window.home).includes("Once"), { timeout: 30_000 });
  const other = await window.again();
  other.chat.show();
  expect(other.shown()).toMatchObject([
    { answer: { state: "stopped", text: "Once", notice: expect.stringMatching(/interrupted/) } },
  ]);
  await window.chat.stop();
});

test("a window takes in another's turns before it asks, and an edit replaces only those that it showed", async () => {
  const first = await windowThatAsked("One", "Two");
  const second = await first.again();
  await second.ask("Three");
  await first.ask("Two, edited", 1);
  expect(first.sent()).toEqual(["Be brief.", "One", "Fine.", "Three", "Fine.", "Two, edited"]);
  await second.chat.refresh();
  expect(second.shown()).toEqual(first.shown());
});

test("a turn adds as many bytes to a long conversation as to a short one", async () => {
  const window = await windowThatAsked();
  const contents = () => filesUnder(window.home).map((path) => readFileSync(path, "utf8"));
  const added = [];
  for (let turn = 0; turn < 40; turn++) {
    const before = contents();
    await window.ask("Read @a.txt");
    expect(before.every((text, index) => contents()[index].startsWith(text))).toBe(true);
    added.push(contents().join("").length - before.join("").length);
  }
  // The count of the prompt's tokens gains digits.
  expect(added[39] - added[0]).toBeLessThanOrEqual(2);
});

test("a newer format is left untouched, and neither it nor a damaged file hides the others", async () => {
  const window = await windowThatAsked("Newer");
  const { history, chat } = window;
  const [path, { id }] = [wordsFile(window), chat.conversation];
  appendFileSync(path, '{"v":2,"type":"fork"}\n');
  const bytes = allTextUnder(window.home);
  for (const use of [() => history.open(id), () => history.rename(id, "X"), () => history.remove(id, ENGINE)]) {
    await expect(use()).rejects.toThrow(/newer version of Galerne.*Update/);
  }
  expect((await window.ask("More").catch((error) => error)).message).toMatch(/newer version/);
  expect(allTextUnder(window.home)).toBe(bytes);

  await chat.open();
  await window.ask("Sound");
  writeFiles(dirname(path), {
    "000000000000.jsonl": '\0\xff{"v":1}\nnull\n',
    "111111111111.jsonl/x": "",
    "notes.txt": "",
  });
  expect((await titles(history)).sort()).toEqual([
    "A damaged conversation",
    "An unreadable conversation",
    "Saved by a newer Galerne",
    "Sound",
  ]);
  expect(await titles(history, "n")).toEqual(["Sound"]);
  await expect(history.open("000000000000")).rejects.toThrow(/damaged/);
  await history.remove("000000000000", ENGINE);
  expect(await history.list()).toHaveLength(3);
});

test("it is private to the user, and listed for its own workspace under any name", async () => {
  const window = await windowThatAsked("One");
  const modes = [...filesUnder(window.home), dirname(wordsFile(window))].map((path) => statSync(path).mode & 0o777);
  expect(modes).toEqual([0o600, 0o600, 0o700]);
  const [other, link] = [folderWith(), join(folderWith(), "link")];
  symlinkSync(window.root, link);
  const listed = (...roots) => titles(new History(window.home, { roots }));
  expect([await listed(other), await listed(), await listed(link), await listed(other, link)]).toEqual([
    [],
    [],
    ["One"],
    ["One"],
  ]);
  await expect(window.history.open(`../${window.chat.conversation.id}`)).rejects.toThrow(/has no conversation/);
});

test("search finds each word in titles, questions and answers, but not in what was replaced", async () => {
  const window = await windowThatAsked('Why is f("a\\b") so SLOW?', "A typo");
  await window.ask("Ünïcode", 1);
  await window.history.rename(window.chat.conversation.id, " Speed\nof f ");
  await window.chat.open();
  await window.ask("Another");
  const { history } = window;
  expect(await titles(history, "fine")).toEqual(["Another", "Speed of f"]);
  for (const query of ['slow f("a\\b")', "speed ünï"]) expect(await titles(history, query)).toEqual(["Speed of f"]);
  for (const query of ["typo", "slow another", "question", ".*"]) expect(await titles(history, query)).toEqual([]);
  expect((await history.list("slow"))[0]).toMatchObject({
    turns: 2,
    excerpt: expect.stringContaining("so SLOW? Fine."),
  });
});

test("deleting leaves none of the text, and a window that still shows it does not bring it back", async () => {
  const first = await windowThatAsked("Canary @a.txt");
  const second = await first.again();
  const { id } = first.chat.conversation;
  first.model = scriptedModel(() => first.history.remove(id, ENGINE).then(() => "Late"));
  expect((await first.ask("Two")).answer).toMatchObject({
    text: "Late",
    notice: expect.stringMatching(/has been deleted/),
  });
  expect(filesUnder(first.home)).toEqual([]);
  expect(ENGINE.forget).toHaveBeenLastCalledWith(id);
  await second.ask("Afresh");
  expect(second.sent()).toEqual(["Be brief.", "Afresh"]);
  expect(allTextUnder(first.home)).not.toMatch(/Canary|Attached/);
});

test("a conversation is deleted also if the engine cannot start", async () => {
  const { history, chat, home } = await windowThatAsked("Read @a.txt");
  const engine = { forget: () => Promise.reject(new Error("The engine keeps stopping.")) };
  await expect(history.remove(chat.conversation.id, engine)).rejects.toThrow(/is deleted, but .* keeps stopping/);
  expect(filesUnder(home)).toEqual([]);
});

test("the export is Markdown in which an unfinished code block ends with its answer", async () => {
  const window = await windowWith({ files: { "a.txt": "Attached" }, model: scriptedModel(() => "````py\n```\nx =") });
  await window.ask("Read @a.txt");
  expect(toMarkdown(window.chat.conversation)).toBe(
    "# Read @a.txt\n\n## You\n\nRead @a.txt\n\n> Sent with: a.txt\n\n## scripted\n\n````py\n```\nx =\n````\n",
  );
});
