// The servers' HTTP client and schemas are most of the bundle, so they are loaded only for someone who uses a server.
import type { Failure } from "./servers/http/failure.ts";
import type { Server } from "./servers/server.ts";
import type { ServerSettings } from "./servers/settings.ts";

export async function openServer(settings: ServerSettings): Promise<Server> {
  return new (await import("./servers/server.ts")).Server(settings);
}

export function isKeyRefused({ cause }: Error): boolean {
  const status = (cause as Partial<Failure> | undefined)?.details?.status;
  return status === 401 || status === 403;
}
