export type Environment = Record<string, string | undefined>;

export interface Proxies {
  httpProxy: string;
  httpsProxy: string;
  noProxy: string;
}

/** Reads the variables that curl obeys. */
export function proxiesIn(environment: Environment): Proxies {
  return {
    httpProxy: addressIn(environment, "http_proxy", "http"),
    httpsProxy: addressIn(environment, "https_proxy", "http"),
    noProxy: variable(environment, "no_proxy"),
  };
}

/** The URL in a variable, which may leave out `scheme`, or "". */
export function addressIn(environment: Environment, name: string, scheme: string): string {
  const value = variable(environment, name);
  const url = /^$|:\/\//.test(value) ? value : `${scheme}://${value}`;
  if (url !== "" && !URL.canParse(url)) throw new Error(`${name.toUpperCase()} is not a URL. Correct it or unset it`);
  return url;
}

function variable(environment: Environment, name: string): string {
  return environment[name] || environment[name.toUpperCase()] || "";
}
