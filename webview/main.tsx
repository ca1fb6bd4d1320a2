import "@vscode/codicons/dist/codicon.css";
import "./base.css";
import { batch } from "@preact/signals";
import { options, render, type VNode } from "preact";
import type { ToPanel } from "../extension/chat/panel-messages.ts";
import { Footer } from "./composer/footer.tsx";
import { History } from "./history/history.tsx";
import { send } from "./host.ts";
import { keepingSelection } from "./selection.ts";
import { conversation, receive, shown } from "./state.ts";
import { Announcer } from "./transcript/announcer.tsx";
import { Transcript } from "./transcript/transcript.tsx";
import { Welcome } from "./welcome.tsx";

function Panel(): VNode {
  const { id, turns } = conversation.value ?? {};
  const isHistory = shown.value.page === "history";
  return (
    <main>
      {/* Hidden and not removed, so that the place in a conversation survives a look at the history. */}
      <div class="page" inert={isHistory}>
        {turns?.length ? <Transcript key={id} turns={turns} /> : <Welcome />}
        <Footer />
      </div>
      {isHistory && <History />}
      <Announcer />
    </main>
  );
}

// However fast tokens come, there is one render for each frame.
options.debounceRendering = (update) => requestAnimationFrame(() => keepingSelection(update));

addEventListener("message", ({ data }: MessageEvent<ToPanel>) => batch(() => receive(data)));
render(<Panel />, document.body);
send({ type: "ready" });
