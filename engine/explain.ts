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
  const missing = code === "ENOENT" && path !== undefined && !attempt.includes(path);
  const cause = missing ? `${path} is missing` : (PLAIN_CAUSES.get(code) ?? message);
  return new Error(`${attempt}: ${cause.replace(/\.$/, "")}.`, { cause: error });
}
