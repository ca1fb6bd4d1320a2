import type { ComponentChildren, VNode } from "preact";
import { Icon } from "./icon.tsx";

interface Props {
  icon: "info" | "warning" | "error" | "shield" | "stop-circle";
  children: ComponentChildren;
}

export function Notice({ icon, children }: Props): VNode {
  return (
    <div class={`notice ${icon}`}>
      <Icon name={icon} />
      <span>{children}</span>
    </div>
  );
}
