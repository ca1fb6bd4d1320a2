import { readFile } from "node:fs/promises";
import { homedir } from "node:os";
import { join } from "node:path";

export type Environment = Record<string, string | undefined>;

export interface HubSettings {
  endpoint: string;
  token?: string;
  offline: boolean;
  /** How long the hub may send nothing. */
  timeoutMs: number;
  proxies: { httpProxy: string; httpsProxy: string; noProxy: string };
}

/** Reads the variables that Hugging Face's own clients and curl obey. */
export async function hubSettings(environment: Environment): Promise<HubSettings> {
  const { HF_TOKEN, HF_TOKEN_PATH, HF_HOME, HF_HUB_OFFLINE, HF_HUB_DOWNLOAD_TIMEOUT } = environment;
  const home = HF_HOME || join(environment.XDG_CACHE_HOME || join(homedir(), ".cache"), "huggingface");
  const token = HF_TOKEN || (await readFile(HF_TOKEN_PATH || join(home, "token"), "utf8").catch(() => ""));
  const variable = (name: string): string => environment[name] || environment[name.toUpperCase()] || "";
  const address = (name: string, scheme: string): string => {
    const url = /^$|:\/\//.test(variable(name)) ? variable(name) : `${scheme}://${variable(name)}`;
    if (url !== "" && !URL.canParse(url)) throw new Error(`${name.toUpperCase()} is not a URL. Correct it or unset it`);
    return url;
  };
  return {
    endpoint: (address("HF_ENDPOINT", "https") || "https://huggingface.co").replace(/\/+$/, ""),
    token: token.trim() || undefined,
    offline: /^(1|on|yes|true)$/i.test(HF_HUB_OFFLINE ?? ""),
    timeoutMs: 1000 * (Number(HF_HUB_DOWNLOAD_TIMEOUT) || 30),
    proxies: {
      httpProxy: address("http_proxy", "http"),
      httpsProxy: address("https_proxy", "http"),
      noProxy: variable("no_proxy"),
    },
  };
}
