import { readFile } from "node:fs/promises";
import { isAbsolute, join } from "node:path";
import { z } from "zod";
import type { Environment } from "../../environment.ts";
import { userHome } from "../hub/settings.ts";
import { ANY, ggufsIn, type HeldModel } from "./held-model.ts";

const settings = z.object({ downloadsFolder: z.string().refine(isAbsolute) });

/** LM Studio keeps each file as `OWNER/REPOSITORY/FILE`. */
export async function lmStudioModels(environment: Environment): Promise<HeldModel[]> {
  const user = userHome(environment);
  const moved = (await readFile(join(user, ".lmstudio-home-pointer"), "utf8").catch(() => "")).trim();
  const homes = isAbsolute(moved) ? [moved] : [join(user, ".lmstudio"), join(user, ".cache", "lm-studio")];
  const models: HeldModel[] = [];
  for (const home of homes) {
    const folder = await chosenFolder(home).catch(() => join(home, "models"));
    for (const place of await ggufsIn(folder, [ANY, ANY])) {
      const [owner, name, ...file] = place.split("/");
      models.push({
        name: `lmstudio:${place}`,
        holder: "LM Studio",
        path: join(folder, place),
        repository: `${owner}/${name}`,
        file: file.join("/"),
      });
    }
  }
  return models;
}

async function chosenFolder(home: string): Promise<string> {
  return settings.parse(JSON.parse(await readFile(join(home, "settings.json"), "utf8"))).downloadsFolder;
}
