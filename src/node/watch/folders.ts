import { watch, type FSWatcher } from 'node:fs';
import { join, sep } from 'node:path';
import { fromThrowable } from 'neverthrow';

/** Watches a changing set of folders, and remembers which have had an event. */
export class FolderWatch {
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

  /** Gives the folders that were touched since the last call. Waits for one, for at most `timeoutMs`. */
  async next(timeoutMs: number): Promise<ReadonlySet<string>> {
    if (this.#touched.size === 0 && !this.#isClosed) {
      let timer: NodeJS.Timeout | undefined;
      await new Promise<void>((resume) => {
        this.#wake = resume;
        timer = setTimeout(resume, timeoutMs);
      });
      clearTimeout(timer);
    }
    // The rest of a burst of events arrives in the same turn of the event loop.
    await new Promise((resume) => setImmediate(resume));
    const touched = this.#touched;
    this.#touched = new Set();
    return touched;
  }

  close(): void {
    this.#isClosed = true;
    this.cover(new Set());
    this.#wake();
  }

  #note(folder: string, event: string, name: string | null): void {
    this.#touched.add(folder);
    const entry = join(folder, name ?? '');
    // A watcher follows its folder when that is moved or replaced, so a new one must take its place.
    if (event === 'rename' && this.#watchers.has(entry)) {
      for (const inner of this.#watchers.keys()) {
        if (inner !== entry && !inner.startsWith(entry + sep)) continue;
        this.#drop(inner);
        this.#touched.add(inner);
      }
    }
    this.#wake();
  }

  #drop(folder: string): void {
    this.#watchers.get(folder)?.close();
    this.#watchers.delete(folder);
  }
}
