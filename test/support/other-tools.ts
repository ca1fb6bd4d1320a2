// Files as other tools lay them out. The layouts are those that Ollama 0.24 and huggingface_hub 2.9 wrote.
import { createHash } from "node:crypto";
import { mkdirSync, symlinkSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { writeFiles } from "./sandbox.ts";

const sha256 = (bytes) => createHash("sha256").update(bytes).digest("hex");

/** `layers` maps kinds, such as "model", to their contents. Gives the path of the first. */
export function putInOllama(folder, place, layers) {
  const listed = Object.entries(layers).map(([kind, bytes]) => {
    writeFiles(folder, { [`blobs/sha256-${sha256(bytes)}`]: bytes });
    return { mediaType: `application/vnd.ollama.image.${kind}`, digest: `sha256:${sha256(bytes)}`, size: bytes.length };
  });
  writeFiles(folder, { [`manifests/${place}`]: JSON.stringify({ schemaVersion: 2, layers: listed }) });
  return join(folder, "blobs", listed[0].digest.replace(":", "-"));
}

/** Makes `commit` the main revision. Gives the path of the first file. */
export function putInHubCache(folder, repository, files, commit = "a".repeat(40)) {
  const root = join(folder, `models--${repository.replace("/", "--")}`);
  return Object.entries(files).map(([name, bytes]) => {
    const [blob, link] = [`blobs/${sha256(bytes)}`, join(root, "snapshots", commit, name)];
    writeFiles(root, { [blob]: bytes, "refs/main": commit });
    mkdirSync(dirname(link), { recursive: true });
    symlinkSync(relative(dirname(link), join(root, blob)), link);
    return link;
  })[0];
}
