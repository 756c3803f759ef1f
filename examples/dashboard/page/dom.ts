/** A string always becomes a text node. `null` and `false` leave nothing. */
export type Child = Node | string | null | false;

type Attributes = Readonly<Record<string, string | number | boolean>>;

export const present = (children: readonly Child[]) =>
  children.filter((child) => child !== null && child !== false);

function fill<E extends Element>(element: E, attributes: Attributes, children: Child[]): E {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...present(children));
  return element;
}

export const html = (
  tag: keyof HTMLElementTagNameMap,
  attributes: Attributes,
  ...children: Child[]
) => fill(document.createElement(tag), attributes, children);

export const svg = (
  tag: keyof SVGElementTagNameMap,
  attributes: Attributes,
  ...children: Child[]
) => fill(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);

export function byId(id: string): HTMLElement {
  const element = document.getElementById(id);
  if (!element) throw new Error(`The page has no #${id}.`);
  return element;
}
