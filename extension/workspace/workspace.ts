/** A file exactly as the disk holds it. */
export interface StoredFile {
  bytes: Buffer;
  /** Left out for a new file, which gets the user's default. */
  mode?: number;
}

/** What becomes of one file. A text is undefined where the file does not exist. */
export interface Change {
  /** As `resolve` gives it. */
  path: string;
  /** The text that the change was made from, as `read` gave it. */
  before: string | undefined;
  after: string | undefined;
  /** Set by `apply` where it wrote to disk, so that the inverse brings back what a text leaves out. */
  stored?: { before: StoredFile | undefined; after: StoredFile | undefined };
}

/** The user's files, as features read and edit them. Texts have LF line ends and no BOM, whatever the file has. */
export interface Workspace {
  readonly roots: readonly string[];
  /** The absolute path for a user's or a model's name. Rejects if that is outside the roots, or is in several. */
  resolve(name: string): Promise<string>;
  /** The name that prompts and users see, which `resolve` turns back into `path`. */
  nameOf(path: string): string;
  /** With what is typed but not saved. Undefined if there is no such file. Rejects for a secret or an ignored one. */
  read(path: string): Promise<string | undefined>;
  /**
   * Makes all of the changes or none, and alters no byte that they do not name. What a file has gained since `before`
   * is kept, and if that collides with the change, this rejects with a `Collision`. Gives the changes as they were made.
   */
  apply(changes: readonly Change[]): Promise<Change[]>;
}

/** A file has changed in the same place as an edit, since the edit was made from it. */
export class Collision extends Error {}

/** The changes that undo those which `apply` gave. */
export function inverse(applied: readonly Change[]): Change[] {
  return applied.map(({ path, before, after, stored }) => ({
    path,
    before: after,
    after: before,
    stored: stored && { before: stored.after, after: stored.before },
  }));
}
