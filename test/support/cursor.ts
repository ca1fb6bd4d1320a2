/** The cursor at the ‸ in `marked`. */
export function cursorIn(marked, more) {
  const lines = marked.split("\n");
  const line = lines.findIndex((text) => text.includes("‸"));
  const column = lines[line].indexOf("‸");
  return { path: "Untitled-1", lines: lines.with(line, lines[line].replace("‸", "")), line, column, ...more };
}
