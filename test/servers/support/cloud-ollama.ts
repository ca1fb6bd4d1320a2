import { recorder, sendJson } from "./recorder.ts";

/** What an Ollama with a model of its own and a cloud model tells of itself. It generates nothing. */
export function cloudOllama() {
  const models = [{ name: "own:latest" }, { name: "big:cloud", remote_host: "https://cloud.example:443" }];
  const answers = {
    "/api/version": { version: "0.24.0" },
    "/api/tags": { models },
    "/api/show": {},
    "/v1/models": { data: models.map(({ name }) => ({ id: name })) },
  };
  return recorder(({ path }, response) => sendJson(response, path in answers ? 200 : 404, answers[path] ?? {}));
}
