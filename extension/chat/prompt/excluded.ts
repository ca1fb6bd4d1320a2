import { admit, targetOf } from "../../workspace/place.ts";
import type { Attachment } from "../mentions/mention.ts";

/** The attachments that quote a file which has become secret or ignored since they were made. */
export async function nowExcluded(
  attachments: readonly Attachment[],
  roots: readonly string[],
): Promise<Set<Attachment>> {
  const excluded = new Set<string>();
  for (const path of new Set(attachments.flatMap(({ paths }) => paths))) {
    await admit(roots, { path, target: await targetOf(path).catch(() => path), name: path }).catch(() =>
      excluded.add(path),
    );
  }
  return new Set(attachments.filter(({ paths }) => paths.some((path) => excluded.has(path))));
}
