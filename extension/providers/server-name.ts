import { rootOf } from "./servers/address.ts";
import { PROTOCOLS, type Protocol, type ServerSettings } from "./servers/settings.ts";

export type ServerChoice = Pick<ServerSettings, "url" | "protocol" | "model">;

const FORM = /^([^+]*)\+([^#]*)(?:#(.*))?$/s;
/** Anything with a URL, and a protocol before an address that lacks its scheme. */
const ATTEMPT = /^[^/\\]*:\/\/|^[\w.-]+\+[^/\\]*[:#]/;

/** Whether a model's name is meant as a server's, rightly written or not. Such a name may hold a password. */
export function isServerName(name: string): boolean {
  return ATTEMPT.test(name);
}

/** Reads `PROTOCOL+URL#MODEL`, which lets one setting name a model here or on a server. */
export function parseServerName(name: string): ServerChoice {
  const [, protocol, url, model] = FORM.exec(name) ?? [];
  if (!PROTOCOLS.includes(protocol as Protocol)) {
    throw new Error(
      `The model is an address with no known protocol. Write a server's as PROTOCOL+URL#MODEL, with one of ` +
        `${PROTOCOLS.join(", ")}, and a Hugging Face repository as owner/name.`,
    );
  }
  return { protocol: protocol as Protocol, url: rootOf(url!), model: model || undefined };
}

export function serverName({ protocol, url, model }: ServerChoice): string {
  return `${protocol}+${url}${model ? `#${model}` : ""}`;
}
