import * as fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { z } from "zod";
import { leavesMachine, rootOf } from "../../extension/providers/servers/address.ts";
import { jsonLines, serverSentEvents } from "../../extension/providers/servers/http/framing.ts";
import { Http } from "../../extension/providers/servers/http/http.ts";
import { connect, KEY } from "./support/client.ts";
import { asRemote, recorder, sendEvents, sendJson } from "./support/recorder.ts";

const listing = (_, response) => sendJson(response, 200, { data: [{ id: "a" }, { id: "b" }] });

async function read(answer, patience = {}, framing = serverSentEvents) {
  const { url, requests } = await recorder((_, response) => answer(response));
  const http = new Http(url, undefined, {});
  onTestFinished(() => http.close());
  const call = { signal: new AbortController().signal, firstMs: 60_000, silenceMs: 60_000, ...patience };
  return Array.fromAsync(http.stream("/", {}, z.unknown(), framing, call)).finally(() => requests[0]?.closed);
}

test.each([
  ["http://localhost:8080", "http://localhost:8080"],
  [" http://localhost:8080/v1/ ", "http://localhost:8080"],
  ["https://HOST.example/team/v1", "https://host.example/team"],
  ["https://host.example/apiv1//", "https://host.example/apiv1"],
])("the root of %j is %s", (url, root) => expect(rootOf(url)).toBe(root));

test.each([KEY, "localhost:8080", `https://me:${KEY}@host.example`, `https://host.example?key=${KEY}`])(
  "the address %j is refused without being repeated",
  (url) => expect(() => rootOf(url)).toThrow(/^The server's address (?!.*secret)/),
);

test("only loopback addresses stay on the machine", () => {
  const here = ["http://localhost:1", "http://127.0.0.2", "http://[::1]:1", "http://0.0.0.0:8000", "http://127.1"];
  const elsewhere = ["http://localhost.example", "http://127.0.0.1.example", "http://192.168.1.2", "nonsense"];
  expect([...here, ...elsewhere].filter(leavesMachine)).toEqual(elsewhere);
});

test("a key that no header can hold is refused without being repeated", () => {
  expect(() => connect({ url: "http://localhost", protocol: "openai", key: `${KEY}\nx` })).toThrow(
    /^(?!.*secret).*Set it again\.$/,
  );
});

test("a server with several models wants one chosen", async () => {
  const { server } = connect({ url: (await recorder(listing)).url, protocol: "openai" });
  await expect(server.describe()).rejects.toThrow('it has several models. Choose one of "a", "b".');
});

test("a redirect is not followed", async () => {
  const other = await recorder(listing);
  const { url } = await recorder((_, response) => response.writeHead(307, { location: other.url }).end());
  await expect(connect({ url, protocol: "openai", key: KEY }).server.listModels()).rejects.toThrow(/307.*Redirects/);
  expect(other.requests).toEqual([]);
});

test("a proxy is used, except for this machine and for NO_PROXY", async () => {
  const [proxy, target] = [await recorder(listing), await recorder(listing)];
  const list = (url, variables) =>
    connect({ url, protocol: "openai", environment: { HTTP_PROXY: proxy.url, ...variables } }).server.listModels();
  await list(target.url);
  await list(asRemote(target.url), { no_proxy: "*" });
  expect([proxy.requests.length, target.requests.length]).toEqual([0, 2]);
  await list(asRemote(target.url));
  expect(proxy.requests.map(({ path }) => path)).toEqual([`${asRemote(target.url)}/v1/models`]);
});

test("a connection that fails says so", async () => {
  await expect(read((response) => response.destroy())).rejects.toThrow(
    /^the connection failed \(.+\)\. Check that it runs/,
  );
});

test("a server that never begins, or falls silent, is given up and closed", async () => {
  await expect(read(() => {}, { firstMs: 50 })).rejects.toThrow("it sent nothing for 0.05 seconds");
  const pings = (response) => {
    sendEvents(response, [1]);
    const timer = setInterval(() => response.write(": ping\n\n"), 5);
    response.on("close", () => clearInterval(timer));
  };
  await expect(read(pings, { silenceMs: 60 })).rejects.toThrow("it sent nothing for 0.06 seconds");
});

test.each([serverSentEvents, jsonLines])("a reply without end is refused (%#)", async (framing) => {
  const block = "a".repeat(2 ** 20);
  const flood = (response) => response.on("drain", () => response.write(block)).write(`data: ${block}`);
  await expect(read(flood, {}, framing)).rejects.toThrow("its reply is over 64 MiB");
});

test("documents are the same wherever the network cuts them", async () => {
  const framings = fc.constantFrom([serverSentEvents, (it) => `data: ${it}\r\n\r\n`], [jsonLines, (it) => `${it}\n`]);
  const property = fc.asyncProperty(
    fc.array(fc.json()),
    framings,
    fc.integer({ min: 1, max: 20 }),
    async (documents, [framing, write], size) => {
      const chunks =
        documents
          .map(write)
          .join("")
          .match(new RegExp(`[^]{1,${size}}`, "g")) ?? [];
      expect(await Array.fromAsync(framing(chunks))).toEqual(documents);
    },
  );
  await fc.assert(property, { seed: 1 });
});
