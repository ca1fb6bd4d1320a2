import { getSystemErrorMessage } from "node:util";

/** A system's error in the user's terms. Node's own message names the call, and perhaps a temporary file. */
export function failure(verb: string, name: string, error: NodeJS.ErrnoException): Error {
  if (error.errno === undefined) return error;
  return new Error(`Cannot ${verb} ${name}: ${getSystemErrorMessage(error.errno)}.`, { cause: error });
}
