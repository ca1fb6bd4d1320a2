import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { prefill, rewrite } from "../../extension/refactor/rewrite.ts";
import { block, context } from "../refactor/support.ts";
import { standIn } from "../servers/support/stand-in.ts";
import { vllmApi } from "../servers/support/vllm-api.ts";
import { STARTER_GGUF } from "../support/models.ts";
import { engineIn, folderWith, galerne } from "../support/sandbox.ts";

const ADD = "def f(a, b):\n    return a + b\n";
const RENAME = "Rename the function f to add_numbers.";

describe("with real weights", () => {
  test("--write changes the function around a line, and no other byte", async () => {
    const file = `\uFEFF${ADD}`.replaceAll("\n", "\r\n");
    const [cwd, env] = [folderWith({ "a.py": file }), { GALERNE_HOME: folderWith() }];
    const args = ["--model", STARTER_GGUF, "--json", "refactor", "edit", "a.py:2", "-i", RENAME, "--write"];
    expect((await galerne(args, { cwd, env })).json()).toMatchObject({ file: "a.py", warning: null, written: true });
    expect(readFileSync(join(cwd, "a.py"), "utf8")).toBe(file.replace("f(", "add_numbers("));
  });

  test("after a prefill, an action and its repair compute only their own words", async () => {
    const model = engineIn(folderWith()).provider({ model: STARTER_GGUF, device: "cpu" });
    const costs = [];
    // A reply that is cancelled at its fence tells no counts, so a prefill of the same prompt goes first.
    const chat = async (request, ...rest) => {
      const { computedTokens } = await model.chat({ ...request, maxTokens: 0 }, () => {});
      costs.push({ computedTokens, said: await model.countTokens(request.messages.at(-1).text.split("\n\n").at(-1)) });
      return model.chat({ ...request, maxTokens: Math.min(request.maxTokens, 40) }, ...rest);
    };
    const work = { provider: { ...model, chat }, context };
    const subject = { name: "a.py", text: ADD, region: { first: 0, last: 1 } };
    await prefill(work, subject);
    const { text } = await rewrite(work, subject, RENAME, { check: async () => "Look again." });
    expect(text).toContain("def add_numbers");
    const [first, ...later] = costs;
    expect(first.computedTokens).toBeGreaterThan(40);
    // The rest are the markers of the turns.
    expect(later.map(({ computedTokens, said }) => computedTokens - said <= 14)).toEqual([true, true]);
  });
});

describe("with a server", () => {
  async function project(files, reply) {
    const { settings, asked } = await standIn(vllmApi(), () => [reply]);
    const cwd = folderWith(files);
    const run = (args, env) =>
      galerne(["--server", settings.url, "--protocol", "openai", "refactor", ...args], {
        cwd,
        env: { GALERNE_HOME: cwd, GALERNE_API_KEY: settings.key, ...env },
      });
    const gitApply = (input) => execFileSync("git", ["apply", "--whitespace=nowarn"], { cwd, input });
    return { run, asked, gitApply, read: (name) => readFileSync(join(cwd, name), "utf8") };
  }

  test.each([
    ["a.py", `\uFEFF${ADD}`.replaceAll("\n", "\r\n")],
    ["my code/é.py", `${ADD}# é\r\n# No line end.`],
  ])("git takes the diff of %s", async (name, file) => {
    const { run, gitApply, read } = await project({ [name]: file }, block(ADD.replace("+", "-")));
    const { stdout } = await run(["simplify", `${name}:1-2`]);
    expect(read(name)).toBe(file);
    gitApply(stdout);
    expect(read(name)).toBe(file.replace("+", "-"));
  });

  test("git takes the diff of new tests", async () => {
    const { run, gitApply, read } = await project({ "a.py": ADD }, block("def test_add():\n    pass"));
    gitApply((await run(["tests", "a.py:1"])).stdout);
    expect(read("tests/test_a.py")).toBe("def test_add():\n    pass\n");
  });

  test("a syntax error stops --write, and a terminal is sent no control character", async () => {
    const file = ADD.replaceAll("\n", "\r\n");
    const { run, asked, read } = await project({ "a.py": file }, block("def f(a, b):\n    return (a \x1b]0;x\x07"));
    const terminal = { NODE_OPTIONS: "--import=data:text/javascript,process.stdout.isTTY=true", FORCE_COLOR: "0" };
    const { code, stdout, stderr } = await run(["simplify", "a.py:1", "--write"], terminal);
    expect([code, asked.length, read("a.py")]).toEqual([1, 2, file]);
    expect(stderr).toMatch(/^a\.py was not written\. The result has a new syntax error.*\n$/);
    expect(stdout).toContain("\\u{1b}]0;x\\u{7}");
    expect(stdout + stderr).not.toMatch(/[^\P{Cc}\n]/u);
  });

  test("explain prints", async () => {
    const { run } = await project({ "a.py": ADD }, "It adds.");
    expect(await run(["explain", "a.py:1"])).toMatchObject({ code: 0, stdout: "It adds.\n" });
  });

  test.each([
    [["simplify", "a.py:2-1"], /is not a place/],
    [["simplify", "a.py:1-9"], /has no line 9. Its last is 2/],
    [["edit", "a.py:1"], /--instruction/],
    [["simplify", "long.py:1-9000"], /9,000 lines .* context has 4,096/],
  ])("%j is refused in one line, before the model is asked", async (args, cause) => {
    const { run, asked } = await project({ "a.py": ADD, "long.py": "a = 1\n".repeat(9000) }, "");
    const { code, stderr } = await run(args);
    expect([code, asked.length, stderr.split("\n")]).toEqual([1, 0, [expect.stringMatching(cause), ""]]);
  });
});
