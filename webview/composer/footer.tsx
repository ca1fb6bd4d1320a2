import "./composer.css";
import type { VNode } from "preact";
import type { ModelView, PanelStatus } from "../../extension/chat/panel-messages.ts";
import { counted } from "../../extension/text/wording.ts";
import { Icon } from "../controls/icon.tsx";
import { Progress } from "../controls/progress.tsx";
import { conversation, isBusy, status } from "../state.ts";
import { SetUp } from "../welcome.tsx";
import { short, speed } from "../wording.ts";
import { Composer } from "./composer.tsx";

const NEARLY_FULL = 0.9;

export function Footer(): VNode {
  const { model, context, progress, tokensPerSecond } = status.value;
  // Otherwise the welcome or the unfinished answer shows these.
  const isBetweenTurns = Boolean(conversation.value?.turns.length) && !isBusy.value;
  return (
    <div class="footer">
      {isBetweenTurns && (progress ? <Progress {...progress} /> : model.state === "missing" && <SetUp {...model} />)}
      <Composer />
      <div class="facts">
        {model.state === "ready" && <Place {...model} />}
        {isBusy.value && tokensPerSecond !== undefined && <span class="speed">{speed(tokensPerSecond)}</span>}
        {context && (context.used > 0 || context.size !== undefined) && <ContextMeter {...context} />}
      </div>
    </div>
  );
}

function Place({ place, leavesTo }: Extract<ModelView, { state: "ready" }>): VNode {
  return leavesTo ? (
    <span class="place leaves" title={`Your questions, and the code that they mention, are sent to ${leavesTo}`}>
      <Icon name="cloud-upload" />
      <span>Code goes to {leavesTo}</span>
    </span>
  ) : (
    <span class="place" title="Nothing leaves this machine">
      <Icon name="vm" />
      <span class="clipped">Local · {place}</span>
    </span>
  );
}

function ContextMeter({ used, size }: NonNullable<PanelStatus["context"]>): VNode {
  if (size === undefined) return <span title="Tokens of context in use">{short(used)} tokens</span>;
  const words = `${used.toLocaleString("en")} of ${counted(size, "token")}`;
  return (
    <span
      class={used / size < NEARLY_FULL ? "meter" : "meter full"}
      role="meter"
      aria-label="Context in use"
      aria-valuenow={Math.min(used, size)}
      aria-valuemax={size}
      aria-valuetext={words}
      title={`Context in use: ${words}`}
    >
      <svg viewBox="0 0 12 12" aria-hidden="true">
        <circle cx="6" cy="6" r="5" />
        <circle cx="6" cy="6" r="5" pathLength={size} stroke-dasharray={`${used} ${size}`} />
      </svg>
      {short(used)} / {short(size)}
    </span>
  );
}
