/** The parts of VS Code's window in `page` that tests look at and act on. */
export function workbench(page) {
  const input = page.locator(".quick-input-box input");
  const row = (text) => page.locator(".quick-input-list .monaco-list-row", { hasText: text }).first();
  const choose = async (text) => {
    await row(text).click();
    // A row under the pointer gets a tooltip, which would cover the next list.
    await page.mouse.move(100, 300);
  };
  const toast = (text) => page.locator(".notification-toast", { hasText: text });
  return {
    row,
    choose,
    dialog: (text) => page.locator(".monaco-dialog-box", { hasText: text }),
    status: (text) => page.locator('[id="galerne.galerne.galerne.status"]', { hasText: text }),
    toast,
    async dismiss(text) {
      await toast(text).hover();
      await toast(text).getByRole("button", { name: "Clear Notification" }).click();
    },
    /** The document of Galerne's webview, which VS Code nests in two frames. */
    webview: () =>
      page.frameLocator('iframe.webview.ready[src*="extensionId=galerne.galerne"]').frameLocator("#active-frame"),
    screenshot: (name) => page.screenshot({ path: `.cache/screenshots/${name}.png`, animations: "disabled" }),
    /** Runs a command from the palette. */
    async command(title, category = "Galerne") {
      await page.keyboard.press("F1");
      await input.fill(`>${category}: ${title}`);
      await choose(title);
    },
    /** Answers the input box that shows `prompt`. */
    async enter(prompt, text) {
      await page.locator(".quick-input-widget", { hasText: prompt }).waitFor();
      await input.fill(text);
      await page.keyboard.press("Enter");
    },
    /** Types at the end of the open file. */
    async type(text) {
      await page.locator(".editor-instance .view-lines").click();
      await page.keyboard.press("ControlOrMeta+End");
      await page.keyboard.type(text, { delay: 40 });
    },
  };
}
