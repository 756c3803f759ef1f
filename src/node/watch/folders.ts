import { watch, type FSWatcher } from 'node:fs';
import { basename, join, sep } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { fromThrowable } from 'neverthrow';

/** Watches a changing set of folders, and remembers which have had an event. */
export class FolderWatch {
  /** Null for a folder that could not be watched. */
  readonly #watchers = new Map<string, FSWatcher | null>();
  #touched = new Set<string>();
  #wake: () => void = () => undefined;
  #isClosed = false;

  /** A folder that is new counts as touched: it may have changed before its watcher began. */
  cover(folders: ReadonlySet<string>): void {
    for (const folder of this.#watchers.keys()) if (!folders.has(folder)) this.#drop(folder);
    for (const folder of folders) {
      if (this.#isClosed || this.#watchers.has(folder)) continue;
      // A folder that is missing, or past the system's limit on watchers, is left to the sweep.
      const watcher = fromThrowable(() =>
        watch(folder, (event, name) => this.#note(folder, event, name)),
      )().unwrapOr(null);
      this.#watchers.set(folder, watcher?.on('error', () => this.#drop(folder)) ?? null);
      if (watcher) this.#touched.add(folder);
    }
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
    this.cover(new Set());
    this.#wake();
  }

  #note(folder: string, event: string, name: string | null): void {
    this.#touched.add(folder);
    if (event === 'rename') {
      this.#dropTree(join(folder, name ?? ''));
      // The folder's own move or removal is reported under its own name.
      if (name === basename(folder)) this.#dropTree(folder);
    }
    this.#wake();
  }

  /** A watcher follows its folder when that is moved or replaced, so a new one must take its place. */
  #dropTree(top: string): void {
    if (!this.#watchers.has(top)) return;
    for (const folder of this.#watchers.keys()) {
      if (folder !== top && !folder.startsWith(top + sep)) continue;
      this.#drop(folder);
      this.#touched.add(folder);
    }
  }

  #drop(folder: string): void {
    this.#watchers.get(folder)?.close();
    this.#watchers.delete(folder);
  }
}
