// The engine process. Its arguments are Galerne's home folder and the address to listen on.
import { basename, join } from "node:path";
import { explain } from "../explain.ts";
import { cacheFolders, removeAbandoned } from "../scratch.ts";
import { withLock } from "../store/lock.ts";
import { serve } from "./client-session.ts";
import { listen } from "./listen.ts";
import { ModelHost } from "./model-host.ts";
import type { StartReport } from "./protocol.ts";

const [home, address] = process.argv.slice(2) as [string, string];
const host = new ModelHost();
process.title = "galerne-engine";
// The log is on a disk that may be full, which is no reason to stop.
for (const stream of [process.stdout, process.stderr]) stream.on("error", () => {});

function exit(): never {
  process.exit();
}

function report(message: StartReport, then: () => void = () => {}): void {
  process.send!(message, then);
}

for (const folder of Object.values(cacheFolders(home))) await removeAbandoned(folder).catch(console.error);

try {
  // Windows that open together each start an engine, and only one may stay.
  const listening = await withLock(join(home, "run", basename(address)), undefined, () =>
    listen(
      address,
      (socket) => serve(socket, home, host),
      () => void host.save().finally(exit),
    ),
  );
  if (listening) console.log(`${new Date().toISOString()} Engine ${process.pid} started`);
  report({}, listening ? undefined : exit);
} catch (error) {
  report({ error: explain("Cannot start the engine", error).message }, exit);
}
