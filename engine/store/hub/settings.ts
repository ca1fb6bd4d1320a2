import { readFile } from "node:fs/promises";
import { homedir } from "node:os";
import { join } from "node:path";
import { addressIn, proxiesIn, type Environment, type Proxies } from "../../environment.ts";

export type { Environment };

export interface HubSettings {
  endpoint: string;
  token?: string;
  offline: boolean;
  /** How long the hub may send nothing. */
  timeoutMs: number;
  proxies: Proxies;
}

export function userHome({ HOME }: Environment): string {
  return HOME || homedir();
}

/** Where Hugging Face's own clients keep their token and their cache. */
export function hubHome(environment: Environment): string {
  const { HF_HOME, XDG_CACHE_HOME } = environment;
  return HF_HOME || join(XDG_CACHE_HOME || join(userHome(environment), ".cache"), "huggingface");
}

/** Reads the variables that Hugging Face's own clients and curl obey. */
export async function hubSettings(environment: Environment): Promise<HubSettings> {
  const { HF_TOKEN, HF_TOKEN_PATH, HF_HUB_OFFLINE, HF_HUB_DOWNLOAD_TIMEOUT } = environment;
  const home = hubHome(environment);
  const token = HF_TOKEN || (await readFile(HF_TOKEN_PATH || join(home, "token"), "utf8").catch(() => ""));
  return {
    endpoint: (addressIn(environment, "HF_ENDPOINT", "https") || "https://huggingface.co").replace(/\/+$/, ""),
    token: token.trim() || undefined,
    offline: /^(1|on|yes|true)$/i.test(HF_HUB_OFFLINE ?? ""),
    timeoutMs: 1000 * (Number(HF_HUB_DOWNLOAD_TIMEOUT) || 30),
    proxies: proxiesIn(environment),
  };
}
