/** A Markdown code block whose fence nothing in `lines` can close. */
export function fenced(lines: readonly string[], tag: string): string {
  let longest = 2;
  for (const [run] of lines.join("\n").matchAll(/`{3,}/g)) longest = Math.max(longest, run.length);
  const fence = "`".repeat(longest + 1);
  return [fence + tag, ...lines, fence].join("\n");
}
