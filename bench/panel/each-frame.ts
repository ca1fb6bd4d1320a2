import type { Host } from "./harness.ts";

/** The little of a browser that is used here. */
interface Browser extends Host {
  requestAnimationFrame(then: (time: number) => void): void;
  document: { querySelector(selector: string): { scrollBy(x: number, y: number): void } };
}

/** Runs in the page. In each frame it streams a text or scrolls by a number, and it gives the times between frames. */
export async function eachFrame(actions: (string | number)[]): Promise<number[]> {
  const browser = globalThis as unknown as Browser;
  const scroller = browser.document.querySelector(".scroller");
  const times: number[] = [];
  for (const action of actions) {
    times.push(await new Promise<number>((resolve) => browser.requestAnimationFrame(resolve)));
    if (typeof action === "number") scroller.scrollBy(0, action);
    else setTimeout(browser.tell, 0, { type: "part", kind: "text", text: action });
  }
  await browser.painted();
  return times.slice(1).map((time, index) => time - times[index]!);
}
