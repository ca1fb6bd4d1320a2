import { spawn } from "node:child_process";
import { once } from "node:events";
import { rmSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { windowWith } from "../chat/support.ts";
import { KEY } from "../servers/support/client.ts";
import { mistralApi } from "../servers/support/mistral-api.ts";
import { sendEvents } from "../servers/support/recorder.ts";
import { standIn } from "../servers/support/stand-in.ts";
import { folderWith, galerne } from "../support/sandbox.ts";

async function terminal(files, script = () => ["Fine."]) {
  const { url, asked } = await standIn(mistralApi, script);
  const [root, home] = [folderWith(files), folderWith()];
  const env = { GALERNE_HOME: home, GALERNE_API_KEY: KEY };
  const model = `--model=mistral+${url}#codestral-latest`;
  return {
    ...{ root, home, env, model, asked },
    run: (args, input) => galerne([model, ...args], { cwd: root, env, input }),
    sent: () => asked.at(-1).body.messages.map(({ content }) => content),
  };
}

test("it sends mentions and AGENTS.md, and shares its history with the editor", async () => {
  const { run, sent, root, home } = await terminal({ "a.txt": "Attached", "AGENTS.md": "Use tabs." });
  const first = await run(["chat", "Read @a.txt"]);
  expect(first).toMatchObject({
    stdout: "Fine.\n",
    stderr: expect.stringMatching(/^Sending AGENTS.md .*\nSending a.txt .*\n$/),
  });
  expect(sent()).toEqual([expect.stringMatching(/Use tabs\.[^]*Attached[^]*Read @a.txt$/)]);

  const [{ id }] = (await run(["history", "read", "--json"])).json().conversations;
  await (await windowWith({ root, home, id })).ask("From the editor");
  expect((await run(["chat", "--continue", "--json", "-"], "Piped @a.txt")).json()).toMatchObject({
    conversation: id,
    attachments: [],
  });
  expect(sent().slice(1)).toEqual(["Fine.", "From the editor", "Fine.", "Piped @a.txt"]);

  await run(["chat", "Unsaved", "--no-save", "--safe-prompt", "--system", "Rhyme."]);
  expect(sent()[0]).toMatch(/^Help with care.*\n\nRhyme\.$/);
  expect((await run(["history"])).stdout).toMatch(
    new RegExp(`^${id}  \\d{4}-\\d\\d-\\d\\d \\d\\d:\\d\\d  Read @a.txt\n$`),
  );
});

test("it prints nothing that moderation vetoes, and refuses what it cannot do in one line", async () => {
  const { run } = await terminal({}, (_, { count }) => [["none", "Poison", "fraud"][count - 1]]);
  for (const [args, message] of [
    [["Hi", "--continue"], /^This workspace has no conversation yet/],
    [["Hi", "--conversation", "nonsense"], /^This workspace has no conversation nonsense/],
    [["Hi", "--continue", "--system", "Rhyme."], /cannot be used with/],
    [["Hi", "--moderate"], /^Moderation withheld the answer.*fraud/],
  ]) {
    const { code, stdout, stderr } = await run(["chat", ...args]);
    expect([code, stdout, stderr.split("\n")]).toEqual([1, "", [expect.stringMatching(message), ""]]);
  }
});

test("it answers with a home that cannot be written, and keeps what a failing server wrote", async () => {
  const { run, sent, home } = await terminal({}, (_, { count, response, events }) => {
    if (count > 1) return ["Fine."];
    sendEvents(response, events(["Once"]).slice(0, -1));
    response.end();
  });
  expect(await run(["chat", "A story?"])).toMatchObject({
    code: 1,
    stdout: "Once\n",
    stderr: expect.stringMatching(/^Cannot use the server .*\n$/),
  });
  await run(["chat", "--continue", "Go on."]);
  expect(sent()).toEqual(["A story?", "Once", "Go on."]);

  rmSync(home, { recursive: true });
  writeFileSync(home, "a file in the folder's way");
  expect(await run(["chat", "Ask a@b.org"])).toMatchObject({
    code: 0,
    stdout: "Fine.\n",
    stderr: expect.stringMatching(/^Cannot save the conversation.*\n$/),
  });
  expect(sent()).toEqual(["Ask a@b.org"]);
});

test("with no message it converses at a terminal", async () => {
  const { root, env, model, asked, sent } = await terminal(
    { "notes.txt": "Attached" },
    (_, { count, response, events }) =>
      count === 1 ? void sendEvents(response, events(["Endless\x1b]0;title\x07"]).slice(0, -1)) : [`Answer ${count}.`],
  );
  // script(1) gives the command a pseudo-terminal.
  const command = 'exec "$NODE" "$CLI" chat "$MODEL"';
  const variables = {
    ...process.env,
    ...env,
    NODE: process.execPath,
    CLI: resolve("dist/cli.js"),
    MODEL: model,
    TERM: "xterm",
  };
  const child = spawn("script", ["--quiet", "--return", "--command", command, "/dev/null"], {
    cwd: root,
    env: variables,
  });
  onTestFinished(() => child.kill());
  let screen = "";
  child.stdout.on("data", (data) => (screen += data));
  const type = async (keys, awaited) => {
    const from = screen.length;
    child.stdin.write(keys);
    await vi.waitFor(() => expect(screen.slice(from)).toMatch(awaited), { timeout: 60_000, interval: 10 });
  };

  await type("", /Chatting with codestral[^]*> /);
  await type("Read @note", /@note/);
  await type("\t", /s\.txt/);
  await type("\r", /Endless/);
  await type("\x03", /> /);
  await type("\x1b[200~two\rlines\x1b[201~\r", /Answer 2\.[^]*> /);
  expect(sent()).toEqual([expect.stringContaining("Attached"), expect.stringContaining("Endless"), "two\nlines"]);
  await type("/retry\r", /Answer 3\.[^]*> /);
  expect([sent().length, asked.at(-1).body.temperature]).toEqual([3, 0.7]);
  await type("/new\rAfresh\r", /Answer 4\.[^]*> /);
  expect(sent()).toEqual(["Afresh"]);
  child.stdin.write("\x04");
  expect(await once(child, "exit")).toEqual([0, null]);
  expect(screen).not.toContain("\x1b]0;");
});
