import { once } from "node:events";
import { createServer, request as forward } from "node:http";
import { text } from "node:stream/consumers";
import { listening } from "../../support/mock-hub.ts";

/** A server for one test that notes each request, with a promise for its end, and has `answer` answer it. */
export async function recorder(answer) {
  const requests = [];
  const url = await listening(
    createServer(async (request, response) => {
      const closed = once(response, "close");
      const raw = await text(request).catch(() => undefined);
      if (raw === undefined) return;
      const { method, url: path, headers } = request;
      const seen = { method, path, headers, raw, body: raw ? JSON.parse(raw) : undefined, closed };
      requests.push(seen);
      answer(seen, response);
    }),
  );
  return { url, requests, bodies: (path) => requests.filter((it) => it.path === path).map(({ body }) => body) };
}

/** Stands in front of the server at `target()`. */
export function relay(target) {
  return recorder(({ method, path, headers, raw }, response) => {
    const { pathname, search } = new URL(path, target());
    // llama-server may close a connection just as it is used again, and the retry would be counted as a request.
    const onward = forward(target() + pathname + search, { method, headers, agent: false });
    onward.on("response", (answer) => answer.pipe(response.writeHead(answer.statusCode, answer.headers)));
    onward.on("error", () => response.destroy()).end(raw);
    response.on("close", () => onward.destroy());
  });
}

export function sendJson(response, status, body, headers = {}) {
  response.writeHead(status, { "content-type": "application/json", ...headers }).end(JSON.stringify(body));
}

/** Starts a stream of server-sent events, and leaves it open. */
export function sendEvents(response, events, onSent) {
  if (!response.headersSent) response.writeHead(200, { "content-type": "text/event-stream" });
  response.write(events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join(""), onSent);
}

/** The same port of this machine, by an address that Galerne takes for another machine's. */
export function asRemote(url) {
  return url.replace("127.0.0.1", "[::ffff:7f00:1]");
}
