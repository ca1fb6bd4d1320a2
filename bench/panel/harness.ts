// The built panel in a plain Chromium, under its real policy. The caller plays the extension.
import { chromium, type Browser, type Page } from "playwright-core";
import type { FromPanel, ToPanel } from "../../extension/chat/panel-messages.ts";
import { panelPage } from "../../extension/editor/chat/page.ts";

const FOLDER = "https://panel.test";

/** VS Code's API for webviews, and the few of its variables that the layout depends on. */
const HOST = `
  window.sent = [];
  window.acquireVsCodeApi = () => ({
    postMessage: (message) => sent.push(message),
    getState: () => JSON.parse(sessionStorage.state ?? "null"),
    setState: (state) => (sessionStorage.state = JSON.stringify(state)),
  });
  window.tell = (data) => dispatchEvent(new MessageEvent("message", { data }));
  window.painted = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  document.adoptedStyleSheets = [new CSSStyleSheet()];
  document.adoptedStyleSheets[0].replaceSync(\`:root {
    --vscode-font-family: sans-serif; --vscode-font-size: 13px; --vscode-font-weight: normal;
    --vscode-editor-font-family: monospace;
  }\`);
`;

/** What that script adds to the page's `window`. */
export interface Host {
  sent: FromPanel[];
  tell: (message: ToPanel) => void;
  painted: () => Promise<void>;
}

export interface Panel {
  page: Page;
  /** Resolves once the page shows them. */
  tell: (...messages: ToPanel[]) => Promise<void>;
  /** What the panel has sent since the last call. */
  sent: () => Promise<FromPanel[]>;
  /** Requests for anything but the panel's own files, of which none is let through, and errors in the console. */
  faults: string[];
}

export function launchBrowser(executablePath: string): Promise<Browser> {
  return chromium.launch({
    executablePath,
    args: ["--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND"],
    // The software adapter's folder has libraries that Chromium must not load in place of the system's.
    env: { ...process.env, LD_LIBRARY_PATH: "" },
  });
}

export async function openPanel(browser: Browser, viewport = { width: 400, height: 700 }): Promise<Panel> {
  const page = await browser.newPage({ viewport });
  const faults: string[] = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  await page.route("**", (route) => {
    const url = route.request().url();
    if (url === `${FOLDER}/`) return route.fulfill({ contentType: "text/html", body: panelPage(FOLDER) });
    const own = ["/main.js", "/main.css"].find((name) => url === FOLDER + name);
    if (own) return route.fulfill({ path: `dist/webview${own}` });
    faults.push(`Requested ${url}`);
    return route.abort();
  });
  await page.addInitScript(HOST);
  await page.goto(FOLDER);
  return {
    page,
    faults,
    tell: (...messages) =>
      page.evaluate((json) => {
        const { tell, painted } = globalThis as unknown as Host;
        (JSON.parse(json) as ToPanel[]).forEach(tell);
        return painted();
      }, JSON.stringify(messages)),
    sent: () => page.evaluate(() => (globalThis as unknown as Host).sent.splice(0)),
  };
}
