import type { VNode } from "preact";

interface Props {
  text: string;
  turn: number;
  links?: string[];
  isGrowing: boolean;
}

export function Markdown({ text }: Props): VNode {
  return <div class="markdown">{text}</div>;
}
