import type { VNode } from "preact";
import { Icon } from "../controls/icon.tsx";
import { send } from "../host.ts";
import { status } from "../state.ts";

export function ModelButton(): VNode {
  const { model } = status.value;
  const isReady = model.state === "ready";
  const label = isReady ? `Choose a model. Now ${model.name}, on ${model.place}` : "Choose a model";
  return (
    <div class="model">
      <button class="quiet-button" aria-label={label} title={label} onClick={() => send({ type: "chooseModel" })}>
        <span class="clipped">{isReady ? model.name : label}</span>
        <Icon name="chevron-down" />
      </button>
    </div>
  );
}
