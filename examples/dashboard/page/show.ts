import { byId, present, type Child } from './dom.js';

const kindOf = (node: Node) =>
  node instanceof Element ? [node.tagName, node.id, node.getAttribute('class')].join() : null;

function update(element: Element, wanted: Element): Element {
  for (const name of element.getAttributeNames())
    if (!wanted.hasAttribute(name)) element.removeAttribute(name);
  for (const { name, value } of wanted.attributes) element.setAttribute(name, value);
  patch(element, [...wanted.childNodes]);
  return element;
}

/** Keeps each child that is as wanted, updates those of the right kind, and replaces only the rest. */
function patch(parent: Element, wanted: readonly Node[]): void {
  const spare = [...parent.childNodes];
  const take = (fits: (old: Node) => boolean) => {
    const index = spare.findIndex(fits);
    return index < 0 ? undefined : spare.splice(index, 1)[0];
  };
  const reuse = (node: Node) => {
    if (!(node instanceof Element)) return node;
    const old = take((other) => kindOf(other) === kindOf(node));
    return old instanceof Element ? update(old, node) : node;
  };
  const unchanged = wanted.map((node) => take((old) => old.isEqualNode(node)));
  const nodes = wanted.map((node, index) => unchanged[index] ?? reuse(node));
  for (const old of spare) old.remove();
  for (const [index, node] of nodes.entries()) {
    const current = parent.childNodes.item(index);
    if (current !== node) parent.insertBefore(node, current);
  }
}

/**
 * Brings a region of the page up to date. While its `subject` stays the same, so do its nodes, and
 * with them the focus, the selected text and the scrolling.
 */
export function show(id: string, children: readonly Child[], subject = ''): void {
  const region = byId(id);
  if (region.dataset.subject !== subject) {
    region.dataset.subject = subject;
    region.replaceChildren();
    region.scrollTo(0, 0);
  }
  const focused = document.activeElement;
  patch(
    region,
    present(children).map((child) => (typeof child === 'string' ? new Text(child) : child)),
  );
  // A card that has changed columns is a new node with the same id.
  if (focused && focused !== document.activeElement)
    document.getElementById(focused.id)?.focus({ preventScroll: true });
}
