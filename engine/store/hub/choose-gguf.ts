import { partNames } from "../gguf-parts.ts";
import type { HubFile } from "./hub.ts";

/** The ordinary mixes, in order of preference. */
const QUANTIZATIONS = [
  ...["Q4_K_M", "Q8_0", "Q5_K_M", "Q6_K", "Q5_K_S", "Q4_K_S", "IQ4_XS", "IQ4_NL", "Q5_1", "Q5_0", "Q4_1", "Q4_0"],
  ...["F16", "FP16", "BF16", "F32", "Q3_K_L", "Q3_K_M", "Q3_K_S", "Q2_K"],
];
const UNREADABLE = /^(UD-)?(IQ[123]|TQ|MXFP|NVFP)/;

/** Whether a model starts in this file. Image encoders and importance matrices are GGUF files too. */
export function startsModel(name: string): boolean {
  return /\.gguf$/i.test(name) && !/mmproj|imatrix/i.test(name.split(/[/\\]/).at(-1)!) && partNames(name)[0] === name;
}

export function hasQuantization(name: string, quantization: string): boolean {
  return new RegExp(`(^|[-_./])${quantization}(-00001-of-\\d{5})?\\.gguf$`, "i").test(name);
}

/** The parts of the GGUF to download from a repository, or undefined if its safetensors are to be converted instead. */
export function chooseGguf(files: HubFile[], quantization?: string): HubFile[] | undefined {
  const byName = new Map(files.map((file) => [file.name, file]));
  const models = files
    .filter(({ name }) => startsModel(name))
    .map(({ name }) => partNames(name).map((part) => byName.get(part)))
    .filter((parts): parts is HubFile[] => !parts.includes(undefined))
    // Some repositories have the same model both whole and split.
    .sort((a, b) => a.length - b.length);
  const labelled = (label: string): HubFile[] | undefined =>
    models.find(([first]) => hasQuantization(first!.name, label));

  const isReadable = !UNREADABLE.test(quantization ?? "");
  const chosen = (quantization ? [quantization] : QUANTIZATIONS).map(labelled).find((parts) => parts !== undefined);
  if (chosen && isReadable) return chosen;
  const hasSafetensors = files.some(({ name }) => /^[^/]*\.safetensors$/.test(name));
  if (!quantization && (hasSafetensors || models.length === 0)) return undefined;
  if (!quantization && models.length === 1) return models[0];

  const others = QUANTIZATIONS.filter(labelled).join(", ");
  const cause = isReadable
    ? `it has no GGUF in ${quantization ?? "a quantization that Galerne reads"}`
    : `Galerne does not read ${quantization}`;
  throw new Error(`${cause}. Choose ${others ? `one of ${others}` : "another repository"}`);
}
