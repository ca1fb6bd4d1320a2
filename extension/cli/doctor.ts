import prettyBytes from "pretty-bytes";
import { ROLES, type MemoryPlan, type Role } from "../../engine/service/protocol.ts";
import { localChoice, setUp } from "../providers/roles.ts";
import type { Server } from "../providers/servers/server.ts";
import type { Session } from "./session.ts";
import { table } from "./table.ts";

type Outlook = { model?: string; plan?: MemoryPlan; problem?: string };

export async function doctorCommand(session: Session): Promise<void> {
  if (session.server) return examineServer(session, session.server);
  const [survey, identity] = await Promise.all([session.survey(), session.engine.identify()]);
  const { home, log } = session.engine.process;
  const installed = survey.models.filter(({ path }) => path !== undefined);
  const roles = await Array.fromAsync(ROLES, async (role) => [role, await outlook(session, role)] as const);
  const rows = [
    ["Device", `${survey.device}, because ${survey.reason}`],
    ["Adapter", survey.adapter ?? "none"],
    ["Memory", prettyBytes(survey.memoryBytes)],
    ["Recommended", setUp(survey).summary],
    ["Installed", installed.map(({ name }) => name).join(", ") || "none"],
    ...roles.map(([role, { model, plan, problem }]) => [
      `For ${role}`,
      problem ?? (plan ? `${model}: ${plan.summary}` : "no model"),
    ]),
    ["Home", home],
    ["Engine log", log],
  ];
  const { recommended, defaults, ...machine } = survey;
  const json = {
    ...machine,
    models: installed,
    recommended: recommended.completion,
    defaultModel: defaults.completion,
  };
  session.print({ ...json, roles: Object.fromEntries(roles), home, log, engine: identity }, table(rows));
}

/** What `role` would run, and in how much memory. Nothing is downloaded or loaded. */
async function outlook(session: Session, role: Role): Promise<Outlook> {
  const { model: name, device, context } = session.options;
  const named = { [role]: name && (await session.resolve(name)) };
  const choice = localChoice(role, named, await session.survey(), device);
  if (!choice) return {};
  return session.engine.plan({ ...choice, context }).then(
    (plan) => ({ model: choice.model, plan }),
    ({ message }: Error) => ({ model: choice.model, problem: message }),
  );
}

async function examineServer(session: Session, server: Server): Promise<void> {
  const [models, { model, context, format, leavesTo = null }] = [await server.listModels(), await server.describe()];
  const rows = [
    ["Device", "server"],
    ["Model", model],
    ["Context", context === undefined ? "not told" : `${context.toLocaleString("en")} tokens`],
    ["Completion", `in the ${format} format`],
    ["Code goes to", leavesTo ?? "the server on this machine"],
  ];
  session.print({ device: "server", adapter: null, models, model, context, format, leavesTo }, table(rows));
}
