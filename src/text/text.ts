/** Takes `unknown` because JavaScript callers pass anything. */
export function isBlank(value: unknown): boolean {
  return typeof value !== 'string' || value.trim() === '';
}

/** Orders by code point, as Spec Kitty does. `<` orders by UTF-16 unit, which differs for emoji. */
export function compareText(a: string, b: string): number {
  const shared = Math.min(a.length, b.length);
  for (let index = 0; index < shared; index++) {
    if (a.charCodeAt(index) !== b.charCodeAt(index)) {
      return (a.codePointAt(index) ?? 0) - (b.codePointAt(index) ?? 0);
    }
  }
  return a.length - b.length;
}

export function withoutBOM(text: string): string {
  return text.startsWith('\uFEFF') ? text.slice(1) : text;
}
