// Spec Kitty's file patterns. They are not a shell's: `*` and `?` match `/` too, and parentheses are
// plain text. Tracking every position that the pattern can have reached avoids backtracking.

const TOKEN = /\*\*\/|\[!?\]?[^\]]{0,200}\]|./gsu;

function fits(token: string, character: string): boolean {
  if (token === '?') return true;
  if (!token.startsWith('[') || token.length < 3) return token === character;
  const isNegated = token[1] === '!';
  const ranges = [...token.slice(isNegated ? 2 : 1, -1).matchAll(/(.)(?:-(.))?/gsu)];
  return (
    isNegated !== ranges.some(([, low = '', high = low]) => low <= character && character <= high)
  );
}

function advance(
  token: string,
  characters: readonly string[],
  reached: readonly number[],
): number[] {
  if (token !== '*' && token !== '**/') {
    return reached
      .filter((at) => at < characters.length && fits(token, characters[at] ?? ''))
      .map((at) => at + 1);
  }
  const first = reached.reduce((a, b) => Math.min(a, b), characters.length + 1);
  const later = characters.map((_, index) => index + 1).slice(first);
  return [
    ...new Set([...reached, ...later.filter((at) => token === '*' || characters[at - 1] === '/')]),
  ];
}

/** Whether a pattern matches the whole of a path. A leading `./` does not count. */
export function matchesGlob(pattern: string, path: string): boolean {
  const characters = Array.from(path.replace(/^\.\//, ''));
  const hasGroups = pattern.split('{').length === pattern.split('}').length;
  const groups: { start: number[]; ends: Set<number> }[] = [];
  let reached = [0];
  for (const [token] of pattern.replace(/^\.\//, '').matchAll(TOKEN)) {
    const group = groups.at(-1);
    if (token === '{' && hasGroups) groups.push({ start: reached, ends: new Set() });
    else if (group && (token === ',' || token === '}')) {
      for (const at of reached) group.ends.add(at);
      reached = token === ',' ? group.start : [...group.ends];
      if (token === '}') groups.pop();
    } else reached = advance(token, characters, reached);
    if (reached.length === 0 && groups.length === 0) return false;
  }
  return reached.includes(characters.length);
}
