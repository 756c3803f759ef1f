import { isSameData } from './same-data.js';

/** Which implementation runs. In `shadow` both do, and the old one's answer is returned. */
export type StranglerMode = 'old' | 'shadow' | 'new';

/** How one call of an implementation ended. */
export type Outcome<T> =
  { readonly threw: false; readonly value: T } | { readonly threw: true; readonly error: unknown };

/** A call in which the new implementation threw, or did not give the old one's answer. */
export interface Mismatch<Args, T> {
  readonly args: Args;
  readonly old: Outcome<T>;
  readonly new: Outcome<T>;
}

/** A consumer's two implementations. */
export interface StranglerOptions<Args extends unknown[], T> {
  readonly old: (...args: Args) => T;
  /** In `shadow` it runs on the same arguments, so it must not change them or anything else. */
  readonly new: (...args: Args) => T;
  /** A function is asked on each call, which suits a feature flag. */
  readonly mode: StranglerMode | (() => StranglerMode);
  /** Whatever it throws is ignored: a shadow run must not break its caller. */
  readonly onMismatch: (mismatch: Mismatch<Args, Awaited<T>>) => unknown;
  /** Structural equality by default. */
  readonly equals?: ((old: Awaited<T>, next: Awaited<T>) => boolean) | undefined;
}

function attempt<T>(run: () => T): Outcome<T> {
  try {
    return { threw: false, value: run() };
  } catch (error) {
    return { threw: true, error };
  }
}

function isPending(outcome: Outcome<unknown>): boolean {
  return (
    !outcome.threw &&
    typeof (outcome.value as Partial<PromiseLike<unknown>> | null)?.then === 'function'
  );
}

async function settle<T>(outcome: Outcome<T>): Promise<Outcome<Awaited<T>>> {
  try {
    return outcome.threw ? outcome : { threw: false, value: await outcome.value };
  } catch (error) {
    return { threw: true, error };
  }
}

/**
 * Puts two implementations of a function behind one. It works for sync and async functions, and an
 * async shadow run never delays the old answer.
 */
export function strangle<Args extends unknown[], T>(
  options: StranglerOptions<Args, T>,
): (...args: Args) => T {
  const { equals = isSameData, onMismatch } = options;
  const compare = (args: Args, old: Outcome<Awaited<T>>, next: Outcome<Awaited<T>>) => {
    const verdict = attempt(() => !old.threw && !next.threw && equals(old.value, next.value));
    if (verdict.threw || !verdict.value)
      void settle(attempt(() => onMismatch({ args, old, new: next })));
  };
  return function (this: unknown, ...args) {
    const mode = typeof options.mode === 'function' ? options.mode() : options.mode;
    if (mode !== 'shadow') return (mode === 'new' ? options.new : options.old).apply(this, args);
    const old = attempt(() => options.old.apply(this, args));
    const next = attempt(() => options.new.apply(this, args));
    if (isPending(old) || isPending(next)) {
      void Promise.all([settle(old), settle(next)]).then((settled) => {
        compare(args, ...settled);
      });
    } else compare(args, old as Outcome<Awaited<T>>, next as Outcome<Awaited<T>>);
    if (old.threw) throw old.error;
    return old.value;
  };
}
