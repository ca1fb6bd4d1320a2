export type KeyActions = Record<string, (() => void) | false>;

/**
 * A listener that runs the action for a key, which is named as in "Enter", "Shift+Tab" or "Ctrl+ArrowUp". Cmd counts as
 * Ctrl. A key with no action goes on to the browser, and to VS Code's own bindings.
 */
export function onKeys(actions: KeyActions): (event: KeyboardEvent) => void {
  return (event) => {
    // Safari ends a composition before it reports the Enter that did so, and then only this code tells.
    if (event.isComposing || event.keyCode === 229) return;
    const held = [(event.ctrlKey || event.metaKey) && "Ctrl", event.altKey && "Alt", event.shiftKey && "Shift"];
    const action = actions[[...held.filter(Boolean), event.key].join("+")];
    if (!action) return;
    event.preventDefault();
    event.stopPropagation();
    action();
  };
}
