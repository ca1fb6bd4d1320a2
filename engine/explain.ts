export const MAKE_ROOM = "Free some space, or set GALERNE_HOME to a folder on another disk";

/** The system's errors that users meet, in their words. */
const PLAIN_CAUSES = new Map([
  ["ENOENT", "there is no such file or folder"],
  ["EISDIR", "it is a folder. Give a file"],
  ["ERR_ENCODING_INVALID_ENCODED_DATA", "it is not UTF-8 text. Save it as UTF-8"],
  ["ENOSPC", `the disk is full. ${MAKE_ROOM}`],
  ["EDQUOT", `your disk quota is used up. ${MAKE_ROOM}`],
]);

/** An error that reads "`attempt`: cause. Remedy.", from a cause that is worded as a clause. */
export function explain(attempt: string, error: unknown): Error {
  const { code = "", path, message } = error as NodeJS.ErrnoException;
  const other = path !== undefined && !attempt.includes(path) ? path : undefined;
  const cause = naming(code, other) ?? PLAIN_CAUSES.get(code) ?? message;
  return new Error(`${attempt}: ${cause.replace(/\.$/, "")}.`, { cause: error });
}

/** The causes that have to name their file, if it is an `other` one than was asked for. */
function naming(code: string, other: string | undefined): string | undefined {
  if (code === "EACCES") return `access to ${other ?? "it"} is denied. Check its owner and permissions`;
  return code === "ENOENT" && other !== undefined ? `${other} is missing` : undefined;
}
