import { randomUUID } from "node:crypto";

/**
 * The panel's HTML. `folder` is dist/webview as the webview addresses it, from `asWebviewUri`.
 *
 * The policy names no host, so nothing in an answer could load anything or become markup, even past a fault in the panel.
 */
export function panelPage(folder: string): string {
  const nonce = randomUUID();
  const policy = [
    "default-src 'none'",
    `script-src 'nonce-${nonce}'`,
    `style-src 'nonce-${nonce}'`,
    "font-src data:",
    "base-uri 'none'",
    "form-action 'none'",
    "require-trusted-types-for 'script'",
    "trusted-types 'none'",
  ];
  return `<!doctype html>
<html lang="en">
  <head>
    <meta charset="utf-8" />
    <meta http-equiv="Content-Security-Policy" content="${policy.join("; ")}" />
    <meta name="viewport" content="width=device-width, initial-scale=1" />
    <title>Galerne</title>
    <link rel="stylesheet" nonce="${nonce}" href="${folder}/main.css" />
  </head>
  <body>
    <script nonce="${nonce}" src="${folder}/main.js"></script>
  </body>
</html>`;
}
