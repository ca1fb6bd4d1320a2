/** A place in a paragraph or a code block, which stays true when the nodes in there are replaced. */
interface Place {
  block: Element;
  characters: number;
}

/** A browser drops a selection from a text that is set anew, as the end of an answer is with each token. */
export function keepingSelection(update: () => void): void {
  const selection = document.getSelection();
  if (!selection || selection.isCollapsed) return update();

  const ends = (): [Node, number][] => [
    [selection.anchorNode!, selection.anchorOffset],
    [selection.focusNode!, selection.focusOffset],
  ];
  const before = ends().map(([node, offset]) => placeOf(node, offset));
  update();
  if (selection.rangeCount === 0) return;

  const after = ends();
  const [anchor, focus] = before.map((place, end) =>
    place?.block.isConnected && !isSame(place, placeOf(...after[end]!)) ? pointAt(place) : undefined,
  );
  if (anchor || focus) selection.setBaseAndExtent(...(anchor ?? after[0]!), ...(focus ?? after[1]!));
}

function placeOf(node: Node, offset: number): Place | undefined {
  const block = (node instanceof Element ? node : node.parentElement)?.closest(
    ".markdown :is(p, pre, th, td, .heading)",
  );
  if (!block) return undefined;
  const range = new Range();
  range.setStart(block, 0);
  range.setEnd(node, offset);
  return { block, characters: range.toString().length };
}

function isSame(one: Place, other: Place | undefined): boolean {
  return one.block === other?.block && one.characters === other.characters;
}

function pointAt({ block, characters }: Place): [Node, number] {
  const texts = document.createTreeWalker(block, NodeFilter.SHOW_TEXT);
  while (texts.nextNode()) {
    const { length } = texts.currentNode as Text;
    if (characters <= length) return [texts.currentNode, characters];
    characters -= length;
  }
  return [block, block.childNodes.length];
}
