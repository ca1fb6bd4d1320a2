import { isServerName, parseServerName, type ServerChoice } from "../providers/server-name.ts";
import { PROTOCOLS, type Protocol } from "../providers/servers/settings.ts";

export interface ServerOptions {
  model?: string;
  server?: string;
  protocol?: Protocol;
}

/** The server that the options name, if they name one. `--model` may also be what the editor's settings hold. */
export function serverChoice({ server: url, protocol, model }: ServerOptions): ServerChoice | undefined {
  if (url !== undefined && protocol !== undefined) return { url, protocol, model };
  if (url !== undefined) throw new Error(`--server needs --protocol. Give one of ${PROTOCOLS.join(", ")}.`);
  if (protocol !== undefined) throw new Error("--protocol needs --server. Give the server's address.");
  return model !== undefined && isServerName(model) ? parseServerName(model) : undefined;
}
