/** A file, a folder, or with `name` a definition in a file. Paths are absolute, here and below. */
export interface Match {
  kind: "file" | "folder" | "symbol";
  path: string;
  name?: string;
}

export interface Found {
  /** The likeliest first. */
  paths: string[];
  /** False if the index was still at work after some seconds, so that there may be more. */
  isComplete: boolean;
}

/** Lines count from 0, and `first` is that of the comment above. */
export interface Definition {
  first: number;
  last: number;
}

export interface PackQuery {
  question: string;
  /** For all of the pack, with a heading for each excerpt and each file of the map. */
  characters: number;
  /** How much of that the excerpts may take, from 0 to 1. They leave what they have nothing relevant for. */
  codeShare: number;
  /** Only the files in this folder, and as much of their code as fits, whatever the question. */
  folder?: string;
}

export interface Excerpt {
  path: string;
  first: number;
  last: number;
  /** Whole lines, each ending in LF. */
  text: string;
  /** The type in whose body it starts. */
  owner?: string;
}

export interface MappedFile {
  path: string;
  /** Each on one line, in the order of the text. `depth` is 0 at the top level. */
  signatures: { line: number; depth: number; text: string }[];
}

export interface Pack {
  /** How many files there are to choose from. */
  files: number;
  /** The outermost, each with the number of files at any depth in it. */
  folders: { path: string; files: number }[];
  /** In the order of their paths. */
  map: MappedFile[];
  /** The most relevant file's come last, nearest to the question. */
  excerpts: Excerpt[];
}

/** Questions about the workspace as a whole. No answer names a secret or an ignored file. */
export interface Repository {
  /** What a name that is being typed may stand for, the best first. `recent` are files, the one used last first. */
  matches(typed: string, recent: string[]): Promise<Match[]>;
  /** The files and folders whose paths end in these whole names, as in "app.ts" or "src/app.ts". */
  pathsEndingIn(name: string): Promise<Found>;
  filesDefining(name: string): Promise<Found>;
  /** `name` may have its type's name in front, as in "Client.send". This needs no index. */
  definitionsIn(path: string, text: string, name: string): Promise<Definition[]>;
  /** A map and the code that bears on a question, once all is indexed. Undefined if the worker has failed. */
  pack(query: PackQuery): Promise<Pack | undefined>;
}
