import { viewOf } from "../turn-view.ts";
import type { Transcript } from "./transcript.ts";

/** A conversation for people to read. Attachments are named, and their texts are left out. */
export function toMarkdown({ title, turns }: Transcript): string {
  const blocks = turns
    .map(viewOf)
    .flatMap(({ question, attachments, answer }) => [
      "## You",
      withFencesClosed(question),
      attachments.length > 0 && `> Sent with: ${attachments.map(({ label }) => label).join(", ")}`,
      `## ${answer.model || "Galerne"}`,
      answer.reasoning !== "" &&
        `<details><summary>Reasoning</summary>\n\n${withFencesClosed(answer.reasoning)}\n\n</details>`,
      withFencesClosed(answer.text),
      answer.state === "stopped" && "> Stopped.",
      answer.notice !== undefined && `> ${answer.notice}`,
    ]);
  return `${[`# ${title}`, ...blocks].filter(Boolean).join("\n\n")}\n`;
}

/** An answer that was stopped in a code block would otherwise take in all that follows. */
function withFencesClosed(text: string): string {
  let open: string | undefined;
  for (const [, fence, rest] of text.matchAll(/^ {0,3}(`{3,}(?!.*`)|~{3,})(.*)$/gm)) {
    if (open === undefined) open = fence;
    else if (fence!.startsWith(open) && rest!.trim() === "") open = undefined;
  }
  return open === undefined ? text.trim() : `${text.trim()}\n${open}`;
}
