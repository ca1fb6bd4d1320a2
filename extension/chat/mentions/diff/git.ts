import { execFile } from "node:child_process";
import { dirname } from "node:path";

const TIMEOUT_MS = 30_000;
const MOST_BYTES = 64e6;

const ENVIRONMENT = {
  // Else `status` writes what it has learned to the index.
  GIT_OPTIONAL_LOCKS: "0",
  // Else a partial clone fetches what it lacks, through programs that its configuration names.
  GIT_ALLOW_PROTOCOL: "",
  GIT_NO_LAZY_FETCH: "1",
  GIT_LITERAL_PATHSPECS: "1",
  LC_ALL: "C",
};

/** Runs git in a folder so that it writes nothing, and starts no program that the repository names. */
export class Git {
  private constructor(
    private readonly folder: string,
    private readonly overrides: string[],
  ) {}

  /** Undefined if the folder is in no repository. `prefix` is its path there, which git's own paths start with. */
  static async in(folder: string): Promise<{ git: Git; prefix: string } | undefined> {
    const bare = new Git(folder, ["core.fsmonitor="]);
    const prefix = await bare.run(["rev-parse", "--show-prefix"]).catch((error: Error) => {
      if (!error.message.includes("not a git repository")) throw error;
    });
    if (!prefix) return undefined;
    // Git passes a file through its filter even to see whether it has changed, and has no switch for all filters.
    const keys = (await bare.run(["config", "--list", "--name-only", "-z"])).toString().split("\0");
    const filters = keys.filter((key) => /^filter\..*\.(clean|process|required)$/s.test(key));
    if (filters.some((key) => /[=\uFFFD]/.test(key))) {
      throw new Error("The repository has a filter whose name keeps it from being switched off. Rename that filter.");
    }
    const git = new Git(folder, [...bare.overrides, ...filters.map((key) => `${key}=`)]);
    return { git, prefix: prefix.toString().slice(0, -1) };
  }

  run(args: string[], input = ""): Promise<Buffer> {
    // Variables such as GIT_DIR and GIT_INDEX_FILE are set for a hook, and may be about another repository.
    const inherited = Object.entries(process.env).filter(([name]) => !/^GIT_(?!CONFIG_)/i.test(name));
    const env = { ...Object.fromEntries(inherited), ...ENVIRONMENT };
    // Windows looks for a program in the current folder first, so that must not be the repository.
    const options = {
      env,
      cwd: dirname(process.execPath),
      timeout: TIMEOUT_MS,
      maxBuffer: MOST_BYTES,
      windowsHide: true,
    };
    const all = ["-C", this.folder, ...this.overrides.flatMap((override) => ["-c", override]), ...args];
    return new Promise((resolve, reject) => {
      const child = execFile("git", all, { ...options, encoding: "buffer" }, (error, stdout, stderr) => {
        if (!error) return resolve(stdout);
        if (error.code === "ENOENT") return reject(new Error("git was not found. Install it, or put it on the PATH."));
        const said = stderr.toString().trim().split("\n")[0] || error.message.split("\n")[0];
        const cause = error.killed ? `it took over ${TIMEOUT_MS / 1000} s` : said;
        reject(new Error(`git ${args[0]} failed: ${cause}`));
      });
      child.stdin!.on("error", () => {}).end(input);
    });
  }

  /** The contents of those objects that are at hand and have at most `mostBytes`. */
  async blobs(ids: string[], mostBytes: number): Promise<Map<string, Buffer>> {
    const asked = (ids: string[]): string => ids.map((id) => `${id}\n`).join("");
    const sizes = (await this.run(["cat-file", "--batch-check"], asked([...new Set(ids)]))).toString();
    let room = MOST_BYTES / 2;
    const wanted = [...sizes.matchAll(/^(\w+) blob (\d+)$/gm)]
      .map(([, id, size]) => ({ id: id!, size: Number(size) }))
      .filter(({ size }) => size <= mostBytes && (room -= size) >= 0);
    const output = await this.run(["cat-file", "--batch"], asked(wanted.map(({ id }) => id)));
    let end = -1;
    return new Map(
      wanted.map(({ id, size }) => {
        const start = output.indexOf("\n", end + 1) + 1;
        return [id, output.subarray(start, (end = start + size))];
      }),
    );
  }
}
