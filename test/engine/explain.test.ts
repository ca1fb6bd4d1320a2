import { expect, test } from "vitest";
import { explain } from "../../engine/explain.ts";

test.each([
  ["EACCES", "/a", "access to it is denied. Check its owner and permissions"],
  ["EACCES", "/b", "access to /b is denied. Check its owner and permissions"],
  ["ENOENT", "/a", "there is no such file or folder"],
  ["ENOENT", "/b", "/b is missing"],
])("%s for %s is put in plain words", (code, path, cause) => {
  expect(explain("Cannot use /a", { code, path }).message).toBe(`Cannot use /a: ${cause}.`);
});
