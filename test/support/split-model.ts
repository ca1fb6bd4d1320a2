import { readFileSync } from "node:fs";
import { typed } from "../../engine/store/gguf-writer.ts";
import { writeTinyModel } from "./tiny-model.ts";

/** The tiny model in two parts, by their file names. */
export async function splitTinyModel(stem, change = () => {}) {
  const part = (no) => (metadata, tensors) => {
    change(metadata);
    const names = [...tensors.keys()];
    if (no > 0) for (const key of Object.keys(metadata)) delete metadata[key];
    metadata["split.no"] = typed("UINT16", no);
    metadata["split.count"] = typed("UINT16", 2);
    metadata["split.tensors.count"] = typed("INT32", names.length);
    for (const name of no === 0 ? names.slice(5) : names.slice(0, 5)) tensors.delete(name);
  };
  const parts = await Promise.all([0, 1].map(async (no) => readFileSync(await writeTinyModel({ edit: part(no) }))));
  return Object.fromEntries(parts.map((bytes, no) => [`${stem}-0000${no + 1}-of-00002.gguf`, bytes]));
}
