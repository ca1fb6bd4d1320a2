export interface Limits {
  /** Files in the index, over all roots. */
  files: number;
  /** Of a file on disk. */
  fileBytes: number;
  /** Different words in a file. Beyond this it is a table of data, which would swell the index and match nothing. */
  fileWords: number;
  /** Of an open text. */
  openCharacters: number;
  /** A longer line is in no snippet, and a file that is mostly such lines counts as generated. */
  lineCharacters: number;
  /** For parsing one text, and again for querying its tree. */
  parseMs: number;
}

export const LIMITS: Limits = {
  files: 150_000,
  fileBytes: 1_000_000,
  fileWords: 5000,
  openCharacters: 2_000_000,
  lineCharacters: 500,
  parseMs: 2000,
};
