import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { mkdir, readdir, readFile, rm, writeFile } from "node:fs/promises";
import { delimiter, join, resolve } from "node:path";
import { chromium } from "playwright-core";

/** A Chromium to show code-server in: the machine's, Playwright's, or Debian's unpacked under .cache. */
export async function browser(): Promise<string> {
  const onPath = (name: string): string[] => (process.env.PATH ?? "").split(delimiter).map((it) => join(it, name));
  const installed = [...["chromium", "google-chrome"].flatMap(onPath), chromium.executablePath()].find(existsSync);
  if (installed) return installed;
  if (/^ID=debian$/m.test(await readFile("/etc/os-release", "utf8").catch(() => ""))) return unpackFromDebian();
  throw new Error("The editor tests need Chromium. Run: npx playwright-core install --with-deps chromium");
}

/** Needs no root, and changes nothing outside its folder. */
async function unpackFromDebian(): Promise<string> {
  const folder = resolve(".cache/chromium");
  const [launcher, apt] = [join(folder, "chromium"), join(folder, "apt")];
  if (existsSync(launcher)) return launcher;

  console.error(`Unpacking Chromium in ${folder}`);
  for (const name of ["lists", "archives"]) await mkdir(join(apt, name, "partial"), { recursive: true });
  const options = [
    `Dir::State::Lists=${apt}/lists`,
    `Dir::Cache=${apt}`,
    "Debug::NoLocking=1",
    "APT::Sandbox::User=root",
  ];
  for (const command of [["update"], ["install", "--download-only", "--no-install-recommends", "chromium"]]) {
    execFileSync("apt-get", ["-qq", ...options.map((option) => `-o${option}`), ...command], { stdio: "inherit" });
  }
  for (const name of await readdir(join(apt, "archives"))) {
    if (name.endsWith(".deb")) execFileSync("dpkg", ["--extract", join(apt, "archives", name), folder]);
  }
  await rm(apt, { recursive: true });

  const libraries = `$(find "$here/usr/lib" "$here/lib" -name 'lib*.so*' -printf '%h:\\n' 2>/dev/null | sort -u | tr -d '\\n')`;
  const script = [
    "#!/bin/sh",
    'here=$(dirname "$0")',
    `LD_LIBRARY_PATH="${libraries}$here" exec "$here/usr/lib/chromium/chromium" "$@"`,
  ];
  await writeFile(launcher, `${script.join("\n")}\n`, { mode: 0o755 });
  return launcher;
}
