import { GGMLQuantizationType, gguf } from "@huggingface/gguf";
import { expect } from "vitest";
import { readGguf } from "../../engine/store/gguf-reader.ts";

/** Holds our reader to @huggingface/gguf, but for the leading U+FEFF that the library drops. */
export async function expectSameAsLibrary(path: string): Promise<void> {
  const [ours, theirs] = await Promise.all([readGguf(path), gguf(path, { allowLocalFile: true })]);
  const plain = (value: unknown): unknown => {
    if (Array.isArray(value)) return value.map(plain);
    return typeof value === "string"
      ? value.replace(/^\ufeff+/, "")
      : typeof value === "bigint"
        ? Number(value)
        : value;
  };
  const keys = Object.entries(theirs.metadata).filter(
    ([key]) => !["version", "tensor_count", "kv_count"].includes(key),
  );
  expect(plain(Object.entries(ours.metadata))).toEqual(plain(keys));
  expect([...ours.tensors]).toEqual(
    theirs.tensorInfos.map(({ name, dtype, shape, offset }) => [
      name,
      { type: GGMLQuantizationType[dtype], shape: plain(shape), offset: Number(theirs.tensorDataOffset + offset) },
    ]),
  );
}
