import { spawn } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { rename } from "node:fs/promises";
import { constants } from "node:os";
import { setTimeout } from "node:timers/promises";
import { expect, onTestFinished, test, vi } from "vitest";
import { workspaceWith } from "./support.ts";

vi.mock("node:fs/promises", async (original) => {
  const real = await original();
  return { ...real, rename: vi.fn(real.rename) };
});

/** Runs `action` just before the renames whose numbers, from 1, are in `counts`. */
function atRenames(counts, action) {
  const real = rename.getMockImplementation();
  let count = 0;
  rename.mockImplementation(async (...args) => (counts.includes(++count) && action(), real(...args)));
  onTestFinished(() => rename.mockImplementation(real));
}

function fillDisk() {
  throw Object.assign(new Error("ENOSPC"), { errno: -constants.errno.ENOSPC });
}

/** A deletion, and then three writes. */
async function mixedEdit() {
  const made = workspaceWith({ gone: "x", a: "x\r\n", c: "x" });
  const deletion = { ...(await made.change("gone", "", "")), after: undefined };
  const writes = await Promise.all(["a", "new/deep/b", "c"].map((name) => made.change(name, "x", "y")));
  return { ...made, apply: () => made.workspace.apply([deletion, ...writes]) };
}

test.each([
  [1, "a"],
  [2, "new/deep/b"],
  [3, "c"],
])("if write %i of 3 fails, nothing has changed and nothing is left behind", async (count, name) => {
  const { apply, snapshot } = await mixedEdit();
  const before = snapshot();
  atRenames([count], fillDisk);
  await expect(apply()).rejects.toThrow(`Cannot write ${name}: no space left on device.`);
  expect(snapshot()).toEqual(before);
});

test("a file that cannot be put back is named", async () => {
  const { apply } = await mixedEdit();
  atRenames([2, 3], fillDisk);
  await expect(apply()).rejects.toThrow(/Cannot write new.*Nor could a be put back/);
});

test("what another program writes during the edit is kept", async () => {
  const { apply, at, bytes } = await mixedEdit();
  atRenames([1], () => writeFileSync(at("c"), "theirs"));
  await expect(apply()).rejects.toThrow(/Another program changed c/);
  expect(["gone", "a", "c"].map((name) => bytes(name).toString())).toEqual(["x", "x\r\n", "theirs"]);
});

test("a kill leaves each file either old or new, and a reader never sees another state", async () => {
  const [names, body] = [["a", "b", "c"], `${"x".repeat(200_000)}\n`];
  const whole = ["0", "1"].map((digit) => `${body}${digit}\n`);
  const { at, bytes } = workspaceWith(Object.fromEntries(names.map((name) => [name, whole[0]])));
  const script = `
    import { DiskWorkspace } from "./extension/workspace/disk/disk-workspace.ts";
    const [root, ...paths] = process.argv.slice(1);
    const workspace = new DiskWorkspace([root]);
    const flip = async (path) => {
      const before = await workspace.read(path);
      return { path, before, after: before.replace(/\\d/, (digit) => 1 - digit) };
    };
    for (;;) console.log((await workspace.apply(await Promise.all(paths.map(flip)))).length);`;
  const isWhole = () => names.every((name) => whole.includes(bytes(name).toString()));

  for (const looks of [10, 23, 47]) {
    const child = spawn(process.execPath, ["--input-type=module", "--eval", script, at("."), ...names.map(at)]);
    onTestFinished(() => child.kill());
    await once(child.stdout, "data");
    for (let look = 0; look < looks; look++) expect(await setTimeout(1).then(isWhole)).toBe(true);
    child.kill("SIGKILL");
    expect(await once(child, "exit")).toEqual([null, "SIGKILL"]);
    expect(isWhole()).toBe(true);
  }
});
