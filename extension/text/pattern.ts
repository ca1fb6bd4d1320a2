/** `text` as it must stand in a regular expression to match itself. VS Code's Node 22 lacks `RegExp.escape`. */
export function escaped(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
}
