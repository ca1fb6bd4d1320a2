import { expect, onTestFinished } from "vitest";
import { KEY } from "./client.ts";
import { recorder, sendEvents, sendJson } from "./recorder.ts";

/**
 * Serves `api`. A request that its schemas refuse fails the test. For each request to the model, `script` gets the
 * body and `{ count, response, events }`. It gives what the model writes, or answers by itself and gives nothing.
 */
export async function standIn(api, script) {
  const [violations, asked] = [[], []];
  onTestFinished(() => expect(violations).toEqual([]));
  const server = await recorder((seen, response) => {
    const { path, body, headers } = seen;
    if (path.startsWith("/v1") && headers.authorization !== `Bearer ${KEY}`) return sendJson(response, 401, api.denial);
    const route = api.routes[path];
    if (!route) return sendJson(response, 404, { detail: "Not Found" });
    try {
      route.check?.(body);
      if (route.answer) return sendJson(response, 200, route.answer(body));
      const events = (written, finish = "stop") => route.events(written, finish, body);
      const written = script(body, { count: asked.push(seen), response, events });
      if (!Array.isArray(written?.written ?? written)) return;
      sendEvents(response, events(written.written ?? written, written.finish));
      response.end("data: [DONE]\n\n");
    } catch (error) {
      violations.push(`${path}: ${error.message}`);
      sendJson(response, 422, api.error(422, error.message));
    }
  });
  return { ...server, asked, settings: { url: server.url, key: KEY, ...api.settings } };
}
