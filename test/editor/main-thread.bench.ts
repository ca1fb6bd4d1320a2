import { expect, test } from "vitest";
import { runInHost } from "./run-in-host.ts";

test("the extension host's main thread is measured", async () => {
  expect(await runInHost("test/editor/host/main-thread.ts")).toBe(0);
});
