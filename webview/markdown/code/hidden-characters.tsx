import type { ComponentChildren } from "preact";

/** These reorder what stands around them or have no shape, so code would read otherwise than it runs. */
const HIDDEN = /([\p{Bidi_Control}\u200b\u2028\u2029\u2060-\u2064\ufeff\u{e0000}-\u{e007f}]|(?![\t\n])\p{Cc})/u;
/** A line with thousands of boxes takes seconds to lay out. */
const MOST_BOXES = 50;

/** `code`, with a sign in the place of each such character. */
export function revealed(code: string): ComponentChildren {
  const parts = code.split(HIDDEN).map((part, index) => (index % 2 === 0 ? part : nameOf(part)));
  if (parts.length === 1 || parts.length > 2 * MOST_BOXES) return parts.join("");
  return parts.map((part, index) =>
    index % 2 === 0 ? (
      part
    ) : (
      <span class="hidden-character" title="An invisible character, which is copied with the code">
        {part}
      </span>
    ),
  );
}

function nameOf(character: string): string {
  return `U+${character.codePointAt(0)!.toString(16).toUpperCase().padStart(4, "0")}`;
}
