/** A string always becomes a text node. `null` and `false` leave nothing. */
export type Child = Node | string | null | false;

type Attributes = Readonly<Record<string, string | number | boolean>>;

const present = (children: readonly Child[]) =>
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

const linkOf = (element: Element | null) => element?.getAttribute('href');

/**
 * Replaces the content of a region of the page. While its `subject` stays the same, so do the
 * scrolling and the focused link.
 */
export function show(id: string, children: readonly Child[], subject = ''): void {
  const region = document.getElementById(id);
  if (!region) throw new Error(`The page has no #${id}.`);
  const focused = region.contains(document.activeElement) && linkOf(document.activeElement);
  const scrollers = () => [region, ...region.querySelectorAll('.scrolls')];
  const offsets = (region.dataset.subject === subject ? scrollers() : []).map(
    ({ scrollLeft: left, scrollTop: top }) => ({ left, top }),
  );
  region.dataset.subject = subject;
  region.replaceChildren(...present(children));
  scrollers().forEach((scroller, index) => scroller.scrollTo(offsets[index] ?? { top: 0 }));
  [...region.querySelectorAll('a')]
    .find((link) => linkOf(link) === focused)
    ?.focus({ preventScroll: true });
}
