import { expect, test } from "vitest";
import { runInHost } from "./run-in-host.ts";

test("the suite inside the extension host passes", async () => {
  expect(await runInHost("test/editor/host/suite.ts")).toBe(0);
});
