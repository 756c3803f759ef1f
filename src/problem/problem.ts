/** What every error and diagnostic has. Branch on `code`, never on `message`. */
export interface ProblemFields<Code extends string = string> {
  readonly code: Code;
  /** The cause and the way forward, for people. */
  readonly message: string;
  readonly file?: string;
  /** Counted from 1. */
  readonly line?: number;
  /** The key at fault, as the input spells it. */
  readonly field?: string;
}

/** An error or a diagnostic: a union with one member for each code, which also has the fields of `Data`. */
export type Problem<Code extends string = string, Data = unknown> = {
  [One in Code]: ProblemFields<One> & Data;
}[Code];

/** Why a file or folder cannot be read. */
export type FileCode =
  'file-not-utf8' | 'file-unreadable' | 'path-outside-repository' | 'input-too-large';

/** Names the file that a problem was found in, in `file` and in the message. */
export function inFile<const P extends ProblemFields>(file: string, problem: P): P {
  if (problem.file !== undefined) return problem;
  const place = problem.line === undefined ? file : `${file}:${problem.line}`;
  return { ...problem, file, message: `${place}: ${problem.message}` };
}

/** A user's text as a message shows it: quoted, on one line, and short. */
export function quote(text: unknown): string {
  if (typeof text !== 'string') return `(a value of type ${typeof text})`;
  return JSON.stringify(text.length > 80 ? `${text.slice(0, 80)}…` : text);
}

/** The first few items of a list that may be long. */
export function listSome(items: readonly (string | number)[]): string {
  const shown = items.slice(0, 10).join(', ');
  return items.length > 10 ? `${shown} and ${items.length - 10} more` : shown;
}

/** The message of something thrown, on one line. */
export function messageOf(thrown: unknown): string {
  return (thrown instanceof Error ? thrown.message : String(thrown)).replace(/\s+/g, ' ');
}
