import { once } from "node:events";
import { rm } from "node:fs/promises";
import { connect, createServer, type Server, type Socket } from "node:net";

/** Long enough for the next command in a terminal, or a window that reloads, to find the model still loaded. */
const LINGER_MS = 10_000;

/**
 * Listens on `address` until the last client has been gone a while, and then calls `onClosed`. Does nothing, and gives
 * false, if another engine is listening there.
 */
export async function listen(
  address: string,
  onClient: (socket: Socket) => void,
  onClosed: () => void,
): Promise<boolean> {
  if (await isAnswered(address)) return false;
  // A killed engine leaves its socket behind. Windows removes a pipe by itself.
  if (process.platform !== "win32") await rm(address, { force: true });

  let clients = 0;
  const server: Server = createServer((socket) => {
    clients++;
    socket.on("close", () => --clients === 0 && linger.refresh());
    onClient(socket);
  });
  const linger = setTimeout(() => clients === 0 && server.close(onClosed), LINGER_MS);
  await once(server.listen(address), "listening");
  return true;
}

async function isAnswered(address: string): Promise<boolean> {
  const socket = connect(address);
  const connected = once(socket, "connect").then(
    () => true,
    () => false,
  );
  return connected.finally(() => socket.destroy());
}
