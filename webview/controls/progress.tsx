import type { VNode } from "preact";
import { Spinner } from "./icon.tsx";

export function Activity({ label }: { label: string }): VNode {
  return (
    <div class="activity">
      <Spinner />
      {label}…
    </div>
  );
}

export function Progress({ label, fraction }: { label: string; fraction: number }): VNode {
  const percent = Math.floor(Math.min(Math.max(fraction, 0), 1) * 100);
  return (
    <div class="progress" role="progressbar" aria-label={label} aria-valuenow={percent}>
      <span>{label}</span>
      <span>{percent}%</span>
      <div class="track">
        <div style={{ width: `${percent}%` }} />
      </div>
    </div>
  );
}
