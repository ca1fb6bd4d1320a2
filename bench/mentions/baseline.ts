import { readFileSync } from "node:fs";
import { relative } from "node:path";
import { walk } from "../../extension/workspace/walk.ts";
import { mean } from "../completion/statistics.ts";

const WINDOW_LINES = 40;
const [K1, B] = [1.2, 0.75];

const wordsOf = (text: string): string[] =>
  (text.match(/[A-Z]+(?![a-z])|[A-Z]?[a-z]+/g) ?? []).map((word) => word.toLowerCase());

/** Plain BM25 over every 40 lines with their file's name, with names split into words. The best come first. */
export async function rankWindows(root: string, question: string): Promise<string[]> {
  const windows: { text: string; words: string[] }[] = [];
  for await (const path of walk(root)) {
    const whole = readFileSync(path, "utf8");
    const lines = whole.includes("\0") ? [] : whole.split("\n");
    for (let first = 0; first < lines.length; first += WINDOW_LINES) {
      const part = lines.slice(first, first + WINDOW_LINES);
      const place = `${relative(root, path)}:${first + 1}-${first + part.length}`;
      windows.push({
        text: `File ${place}\n\`\`\`\n${part.join("\n")}\n\`\`\`\n\n`,
        words: wordsOf(`${place} ${part.join(" ")}`),
      });
    }
  }
  const usual = mean(windows.map(({ words }) => words.length));
  const scored = windows.map((window) => ({ ...window, score: 0 }));
  for (const asked of new Set(wordsOf(question))) {
    const holders = scored.filter(({ words }) => words.includes(asked));
    const rarity = Math.log(1 + (scored.length - holders.length + 0.5) / (holders.length + 0.5));
    for (const holder of holders) {
      const count = holder.words.filter((word) => word === asked).length;
      holder.score += (rarity * count) / (count + K1 * (1 - B + (B * holder.words.length) / usual));
    }
  }
  return scored
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score)
    .map(({ text }) => text);
}
