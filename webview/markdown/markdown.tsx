import "./markdown.css";
import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import { Renderer } from "./renderer.tsx";
import { MarkdownStream } from "./stream.ts";

interface Props {
  text: string;
  turn: number;
  links?: string[];
  isGrowing: boolean;
}

export function Markdown({ text, turn, links, isGrowing }: Props): VNode {
  const stream = useMemo(() => new MarkdownStream(), []);
  const blocks = useMemo(() => stream.blocksOf(text), [text]);
  const renderer = useMemo(() => new Renderer(turn, links ?? [], isGrowing), [turn, links, isGrowing]);
  return <div class="markdown">{renderer.render(blocks)}</div>;
}
