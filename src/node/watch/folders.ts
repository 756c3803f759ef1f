import { watch, type FSWatcher } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { fromThrowable } from 'neverthrow';
import { isWithin } from '../files/boundary.js';

/**
 * Whether the system itself watches a whole tree. Windows needs that, since it does not rename a
 * folder while one below it is watched. Elsewhere Node would imitate it with a watcher for every file.
 */
const WATCHES_TREES = process.platform === 'win32' || process.platform === 'darwin';

/** The trees that hold one of the folders, and are inside no other. */
function outermost(trees: readonly string[], folders: readonly string[]): Set<string> {
  const isInner = (tree: string) => trees.some((other) => other !== tree && isWithin(other, tree));
  return new Set(
    trees.filter((tree) => !isInner(tree) && folders.some((folder) => isWithin(tree, folder))),
  );
}

/** Watches a changing set of folders, and remembers which have had an event. */
export class FolderWatch {
  readonly #isRecursive: boolean;
  /** Null for a folder that could not be watched. */
  readonly #watchers = new Map<string, FSWatcher | null>();
  #covered: ReadonlySet<string> = new Set();
  #touched = new Set<string>();
  #wake: () => void = () => undefined;
  #isClosed = false;

  constructor(isRecursive = WATCHES_TREES) {
    this.#isRecursive = isRecursive;
  }

  /**
   * `trees` are the folders that may be watched whole. A folder that is new counts as touched: it
   * may have changed before its events were heard.
   */
  cover(folders: ReadonlySet<string>, trees: readonly string[]): void {
    const wanted = this.#isRecursive ? outermost(trees, [...folders]) : folders;
    const before = this.#covered;
    this.#covered = folders;
    for (const top of this.#watchers.keys()) if (!wanted.has(top)) this.#drop(top);
    for (const top of wanted) if (!this.#isClosed && !this.#watchers.has(top)) this.#start(top);
    for (const folder of folders) if (!before.has(folder)) this.#touched.add(folder);
  }

  /** Lets the next {@link cover} try again the folders that could not be watched. */
  forgetFailures(): void {
    for (const [folder, watcher] of this.#watchers) if (!watcher) this.#watchers.delete(folder);
  }

  /**
   * Gives the folders that were touched since the last call, and waits at most `timeoutMs` for one.
   * Undefined once it is closed.
   */
  async next(timeoutMs: number): Promise<ReadonlySet<string> | undefined> {
    if (this.#touched.size === 0 && !this.#isClosed) {
      let timer: NodeJS.Timeout | undefined;
      await new Promise<void>((resume) => {
        this.#wake = resume;
        timer = setTimeout(resume, Math.max(0, timeoutMs));
      });
      clearTimeout(timer);
    }
    // The event loop polls between two turns, which delivers every event that is still queued.
    await nextTurn();
    await nextTurn();
    const touched = this.#touched;
    this.#touched = new Set();
    return this.#isClosed ? undefined : touched;
  }

  close(): void {
    this.#isClosed = true;
    this.cover(new Set(), []);
    this.#wake();
  }

  #start(top: string): void {
    // A folder that is missing, or past the system's limit on watchers, is left to the sweep.
    const watcher = fromThrowable(() =>
      watch(top, { recursive: this.#isRecursive }, (event, name) => this.#note(top, event, name)),
    )().unwrapOr(null);
    this.#watchers.set(top, watcher?.on('error', () => this.#drop(top)) ?? null);
    if (watcher && this.#isRecursive) this.#touchTree(top);
    else if (watcher) this.#touched.add(top);
  }

  #note(top: string, event: string, name: string | null): void {
    const path = join(top, name ?? '');
    if (this.#covered.has(dirname(path))) this.#touched.add(dirname(path));
    // An event with no name stands for many that were lost.
    if (name === null || (event === 'rename' && this.#covered.has(path))) this.#renew(path);
    // The folder's own move or removal is reported under its own name.
    if (event === 'rename' && name === basename(top)) this.#renew(top);
    if (this.#touched.size > 0) this.#wake();
  }

  /** A watcher follows its folder when that is moved or replaced, so a new one must take its place. */
  #renew(top: string): void {
    for (const folder of this.#watchers.keys()) if (isWithin(top, folder)) this.#drop(folder);
    this.#touchTree(top);
  }

  #touchTree(top: string): void {
    for (const folder of this.#covered) if (isWithin(top, folder)) this.#touched.add(folder);
  }

  #drop(folder: string): void {
    this.#watchers.get(folder)?.close();
    this.#watchers.delete(folder);
  }
}
