import type { Socket } from "node:net";
import { createMessageConnection, ResponseError } from "vscode-jsonrpc/node";
import type { CancellationToken, MessageConnection, RequestType } from "vscode-jsonrpc/node";
import { removeSaved } from "../decode/saved/saved-caches.ts";
import { cacheFolders } from "../scratch.ts";
import { OtherTools } from "../store/other-tools/other-tools.ts";
import { Store } from "../store/store.ts";
import { chat } from "./chat.ts";
import { generate } from "./generate.ts";
import { findHardware } from "./hardware.ts";
import type { LoadedModel } from "./loaded-model.ts";
import type { ModelHost } from "./model-host.ts";
import { loadRequest, planFor } from "./planner.ts";
import { CHAT, GENERATE, IDENTIFY, LOAD, OUTPUT, PART, PROGRESS, REFUSED, TOKENIZE } from "./protocol.ts";
import { FORGET, LOCATE, PLAN, PULL, REMOVE, ROLES_OF, SURVEY, SURVEY_OTHERS } from "./protocol.ts";
import type { ModelChoice, Progress } from "./protocol.ts";
import { survey, surveyOthers } from "./survey.ts";
import { rolesOf, tokenizerOf } from "./tokenizers.ts";

/** One request being answered. */
interface Call {
  /** Aborts when the client cancels or goes away. */
  signal: AbortSignal;
  /** With nothing, the work that was reported is over. */
  report: (progress?: Progress) => void;
}

/** Answers one window or terminal until its socket closes. */
export function serve(socket: Socket, home: string, host: ModelHost): void {
  let otherTools = new OtherTools({});
  let store = new Store(home, otherTools);
  const connection = createMessageConnection(socket, socket);
  const gone = new AbortController();
  connection.onClose(() => gone.abort());
  const on = <P, R>(type: RequestType<P, R, void>, answer: (params: P, call: Call) => Promise<R>): void =>
    handle(connection, gone.signal, type, answer);

  async function withModel<T>(choice: ModelChoice, call: Call, job: (model: LoadedModel) => Promise<T>): Promise<T> {
    const onProgress = (fraction: number): void => call.report({ stage: "load", model: choice.model, fraction });
    return host.use({ ...(await loadRequest(store, choice)), ...cacheFolders(home) }, call.signal, onProgress, job);
  }

  connection.onRequest(IDENTIFY, (environment) => {
    otherTools = new OtherTools(environment);
    store = new Store(home, otherTools);
    return { pid: process.pid, executable: process.execPath };
  });
  on(SURVEY, async ({ device }) => survey(await findHardware(device), await store.list(), await otherTools.list()));
  on(SURVEY_OTHERS, async ({ device }) => surveyOthers(await findHardware(device), await otherTools.list()));
  on(PULL, async ({ model, device, environment }, { signal, report }) => {
    const onProgress = (stage: "download" | "convert", fraction: number): void => report({ stage, model, fraction });
    return {
      path: await store.install(model, { environment, signal, onProgress }, (await findHardware(device)).device),
    };
  });
  on(LOCATE, ({ model }) => store.locate(model));
  on(REMOVE, ({ model }, { signal }) => store.remove(model, (path, remove) => host.without(path, signal, remove)));
  on(FORGET, async ({ conversation }) => {
    await host.forget(conversation);
    await removeSaved(cacheFolders(home).cacheFolder, conversation);
  });
  on(TOKENIZE, async ({ model, text }) => (await tokenizerOf(await store.locate(model), model)).encode(text));
  on(ROLES_OF, async ({ model }) => rolesOf(await store.locate(model), model));
  on(PLAN, (choice) => planFor(store, choice));
  on(LOAD, (choice, call) =>
    withModel(choice, call, ({ device, format }) =>
      Promise.resolve({ context: device.options.context, format: format.name }),
    ),
  );
  on(GENERATE, (request, call) =>
    withModel(request, call, (model) =>
      generate(
        model,
        request,
        call.signal,
        (output) => unlessGone(() => connection.sendNotification(OUTPUT, { job: request.job, ...output })),
        prefillOf(request, call),
      ),
    ),
  );
  on(CHAT, (request, call) =>
    withModel(request, call, (model) =>
      chat(
        model,
        request,
        call.signal,
        (part) => unlessGone(() => connection.sendNotification(PART, { job: request.job, part })),
        prefillOf(request, call),
      ),
    ),
  );
  connection.listen();
}

/** The answer follows the prefill, and shows itself. */
function prefillOf({ model }: ModelChoice, { report }: Call): (fraction: number) => void {
  return (fraction) => report(fraction < 1 ? { stage: "prefill", model, fraction } : undefined);
}

function handle<P, R>(
  connection: MessageConnection,
  gone: AbortSignal,
  type: RequestType<P, R, void>,
  answer: (params: P, call: Call) => Promise<R>,
): void {
  connection.onRequest(type.method, async (params: P, token: CancellationToken) => {
    const cancelled = new AbortController();
    token.onCancellationRequested(() => cancelled.abort());
    if (token.isCancellationRequested) cancelled.abort();

    let reported: Progress | undefined;
    const tell = (progress?: Progress): void => unlessGone(() => connection.sendNotification(PROGRESS, { progress }));
    const report = (progress?: Progress): void => {
      if (!progress) return reported && tell((reported = undefined));
      const fraction = Math.min(1, Math.floor(progress.fraction * 100) / 100);
      if (reported?.stage !== progress.stage || reported.fraction !== fraction) {
        tell((reported = { ...progress, fraction }));
      }
    };
    try {
      return await answer(params, { signal: AbortSignal.any([gone, cancelled.signal]), report });
    } catch (error) {
      // Any other kind of error would get "Request failed with message" put before it.
      throw new ResponseError(REFUSED, (error as Error).message);
    } finally {
      report(undefined);
    }
  });
}

/** A client may go away at any moment, and its calls are aborted when it does. */
function unlessGone(send: () => Promise<void>): void {
  Promise.try(send).catch(() => {});
}
