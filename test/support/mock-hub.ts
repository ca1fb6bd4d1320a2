import { createHash } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { onTestFinished } from "vitest";

export async function listening(server) {
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}

/**
 * Serves `repositories` (name → file name → bytes) as Hugging Face does: a listing, and a redirect to another origin
 * for each file. `intercept` may answer a request in its place, by returning true.
 */
export async function mockHub(repositories, intercept = () => false) {
  const requests = [];
  const server = (origin, answer) =>
    createServer((request, response) => {
      const [, repository, file] = /([\w.-]+\/[\w.-]+)\/(?:tree\/main|resolve\/main\/(.*))/.exec(request.url);
      const bytes = file && repositories[repository]?.[decodeURIComponent(file)];
      const seen = { origin, repository, file, bytes, headers: request.headers };
      requests.push(seen);
      if (!intercept(seen, response)) answer(seen, response, request.url);
    });

  const cdn = await listening(
    server("cdn", ({ bytes, headers }, response) => {
      const from = Number(/\d+/.exec(headers.range ?? "") ?? 0);
      response.writeHead(from ? 206 : 200).end(bytes.subarray(from));
    }),
  );
  const endpoint = await listening(
    server("hub", ({ repository, file }, response, url) => {
      if (!repositories[repository]) response.writeHead(401).end();
      else if (file) response.writeHead(302, { location: cdn + url }).end();
      else {
        const isListed = ([path]) => url.includes("recursive=true") || !path.includes("/");
        response.end(JSON.stringify(Object.entries(repositories[repository]).filter(isListed).map(listed)));
      }
    }),
  );
  return { endpoint, requests, downloads: () => requests.filter(({ origin }) => origin === "cdn") };
}

function listed([path, bytes]) {
  const oid = createHash("sha1").update(`blob ${bytes.length}\0`).update(bytes).digest("hex");
  const lfs = { oid: createHash("sha256").update(bytes).digest("hex"), size: bytes.length };
  return { type: "file", path, size: bytes.length, oid, ...(!path.endsWith(".json") && { lfs }) };
}
