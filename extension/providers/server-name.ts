import { rootOf } from "./servers/address.ts";
import { PROTOCOLS, type Protocol, type ServerSettings } from "./servers/settings.ts";

export type ServerChoice = Pick<ServerSettings, "url" | "protocol" | "model">;

const FORM = /^(?:([\w.]*)\+)?(\w+:\/\/[^#]*)(?:#(.*))?$/s;

/** Whether a model's name is meant as a server's, rightly written or not. */
export function isServerName(name: string): boolean {
  return FORM.test(name);
}

/** Reads `PROTOCOL+URL#MODEL`, which lets one setting name a model here or on a server. */
export function parseServerName(name: string): ServerChoice {
  const [, protocol, url, model] = FORM.exec(name)!;
  if (!PROTOCOLS.includes(protocol as Protocol)) {
    throw new Error(
      `A server's name lacks its protocol. Write PROTOCOL+URL#MODEL, with one of ${PROTOCOLS.join(", ")}.`,
    );
  }
  return { protocol: protocol as Protocol, url: rootOf(url!), model: model || undefined };
}

export function serverName({ protocol, url, model }: ServerChoice): string {
  return `${protocol}+${url}${model ? `#${model}` : ""}`;
}
