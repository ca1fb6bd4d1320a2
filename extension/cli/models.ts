import prettyBytes from "pretty-bytes";
import type { Survey } from "../../engine/service/protocol.ts";
import type { Session } from "./session.ts";

export async function doctorCommand(session: Session): Promise<void> {
  const { engine, options } = session;
  const [survey, identity] = await Promise.all([engine.survey(options.device), engine.identify()]);
  const { home, log } = engine.process;
  const installed = survey.models.filter(({ path }) => path !== undefined);
  const rows = [
    ["Device", `${survey.device}, because ${survey.reason}`],
    ["Adapter", survey.adapter ?? "none"],
    ["Memory", prettyBytes(survey.memoryBytes)],
    ["Recommended", survey.recommended],
    ["Installed", installed.map(({ name }) => name).join(", ") || "none"],
    ["Home", home],
    ["Engine log", log],
  ];
  session.print({ ...survey, models: installed, home, log, engine: identity }, table(rows));
}

export async function modelsCommand(session: Session): Promise<void> {
  const survey = await session.engine.survey(session.options.device);
  const { models, recommended, defaultModel } = survey;
  session.print({ models, recommended, defaultModel }, table([["Model", "Size", "Licence", ""], ...modelRows(survey)]));
}

export async function pullCommand(session: Session, name: string): Promise<void> {
  const { model, path } = await session.install(name);
  await session.engine.verify(model);
  session.print({ model, path }, path);
}

function modelRows({ models, recommended, defaultModel }: Survey): string[][] {
  return models.map(({ name, path, bytes, licence = "" }) => {
    const notes = [
      path && "installed",
      name === defaultModel && "default",
      name === recommended && "best for this machine",
    ];
    return [name, prettyBytes(bytes), licence, notes.filter(Boolean).join(", ")];
  });
}

function table(rows: string[][]): string {
  const width = (column: number): number => Math.max(...rows.map((row) => row[column]!.length));
  return rows
    .map((row) =>
      row
        .map((cell, column) => cell.padEnd(width(column)))
        .join("  ")
        .trimEnd(),
    )
    .join("\n");
}
