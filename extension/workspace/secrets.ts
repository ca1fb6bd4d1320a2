import ignore from "ignore";
import { parse, sep } from "node:path";

/** In the syntax of .gitignore, matched at any depth. */
const SECRET_FILES = ignore().add([
  ...[".env", ".env.*", ".env-*", "*.env", ".envrc", ".dev.vars"],
  // Python's virtual environments are often in a folder of such a name.
  ...["!.env/", "!.env.example", "!.env.sample", "!.env.template"],
  ...["*.pem", "*.key", "*.p8", "*.p12", "*.pfx", "*.ppk", "id_rsa", "id_dsa", "id_ecdsa", "id_ed25519"],
  ...[".npmrc", ".pypirc", ".netrc", "_netrc", ".pgpass", ".htpasswd", ".git-credentials"],
  ...[".ssh/", ".gnupg/", "**/.aws/credentials", "**/.kube/config", "**/.docker/config.json"],
  ...["*.tfvars", "*.tfstate", "credentials.json", "secrets.json", "secrets.toml", "secrets.yaml", "secrets.yml"],
]);

/** Whether files at an absolute path like this one usually hold keys or passwords. */
export function isSecret(path: string): boolean {
  return SECRET_FILES.ignores(path.slice(parse(path).root.length).replaceAll(sep, "/"));
}
