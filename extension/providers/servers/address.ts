/** A server's root, from a URL as users paste it: perhaps with a slash or `/v1` at its end. */
export function rootOf(text: string): string {
  const url = URL.parse(text.trim());
  // The text is not repeated, since a key may have been pasted in its place.
  if (!url || !/^https?:$/.test(url.protocol)) {
    throw new Error("The server's address is not an http or https URL. Give one such as http://localhost:8080.");
  }
  if (url.username || url.password || url.search || url.hash) {
    throw new Error(
      "The server's address has a user name, a query or a fragment. Leave it out, and set a key instead.",
    );
  }
  return url.origin + url.pathname.replace(/(\/v1)?\/*$/, "");
}

/** Whether `url` may name another machine. A name that only resolves to this one counts as another. */
export function leavesMachine(url: string): boolean {
  return !/^(localhost|127(\.\d+){3}|0\.0\.0\.0|\[::1?\])$/.test(URL.parse(url.trim())?.hostname ?? "");
}
