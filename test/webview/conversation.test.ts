import { expect, test } from "vitest";
import { part, turn, usePanel } from "./panel.ts";

const panel = usePanel();

test("asks, and shows the answer as it comes", async () => {
  await panel.box.fill(" Why? ");
  await panel.box.press("Enter");
  expect(await panel.sent()).toEqual([{ type: "ask", question: "Why?" }]);

  await panel.tell({ type: "turn", index: 0, turn: turn("Why?", { state: "waiting" }) }, part("Be"), part("cause."));
  expect(await panel.box.inputValue()).toBe("");
  expect(await panel.answer.innerText()).toBe("Because.");
  await panel.button("Stop").click();
  expect(await panel.sent()).toEqual([{ type: "stop" }]);
});
