import type { HubFile } from "./hub.ts";

/** The mixes whose tensors Galerne reads, in order of preference. */
const QUANTIZATIONS = ["Q4_K_M", "Q8_0", "Q6_K", "Q5_0", "Q4_0", "F16", "FP16", "BF16", "F32"];

/** The GGUF file to download from a repository, or undefined if its safetensors are to be converted instead. */
export function chooseGguf(files: HubFile[], quantization?: string): HubFile | undefined {
  if (quantization && !QUANTIZATIONS.includes(quantization)) {
    throw new Error(`Galerne does not read ${quantization}. Choose one of ${QUANTIZATIONS.join(", ")}`);
  }
  const models = files.filter(({ name }) => /\.gguf$/i.test(name) && !/mmproj|imatrix/i.test(name));
  const labelled = (label: string): HubFile | undefined =>
    models.find(({ name }) => new RegExp(`(^|[-_.])${label}\\.gguf$`, "i").test(name));

  const chosen = (quantization ? [quantization] : QUANTIZATIONS).map(labelled).find((file) => file !== undefined);
  if (chosen) return chosen;
  const hasSafetensors = files.some(({ name }) => name.endsWith(".safetensors"));
  if (!quantization && (hasSafetensors || models.length === 0)) return undefined;
  if (!quantization && models.length === 1) return models[0];

  const others = QUANTIZATIONS.filter(labelled).join(", ");
  const wanted = quantization ?? QUANTIZATIONS.join(", ");
  throw new Error(
    `it has no single-file GGUF in ${wanted}. Choose ${others ? `one of ${others}` : "another repository"}`,
  );
}
