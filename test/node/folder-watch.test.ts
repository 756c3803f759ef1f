// A sweep hides a dead watcher from the tests of `watchProject`.
import { EventEmitter } from 'node:events';
import { readdirSync, renameSync, watch, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { FolderWatch } from '../../src/node/watch/folders.js';
import { scratch, writeTree } from '../support/index.js';

vi.mock('node:fs', async (original) => {
  const fs = await original();
  return { ...fs, watch: vi.fn(fs.watch) };
});

const until = (check) => vi.waitFor(check, { timeout: 60_000, interval: 10 });

describe('a watcher for each folder', () => {
  async function expectWatched(folders, wanted, folder) {
    await folders.next(0);
    folders.cover(wanted, []);
    await folders.next(0);
    writeFileSync(join(folder, `file-${readdirSync(folder).length}`), '');
    await until(async () => expect([...(await folders.next(10))]).toContain(folder));
  }

  it.each(['top', 'top/inner'])('hears the folder that replaces %s', async (path) => {
    const root = scratch({ 'top/inner': null });
    const [top, inner] = [join(root, 'top'), join(root, 'top/inner')];
    const [folders, wanted] = [new FolderWatch(false), new Set([top, inner])];
    onTestFinished(() => folders.close());
    await expectWatched(folders, wanted, inner);
    renameSync(join(root, path), join(root, 'old'));
    writeTree(root, { 'top/inner': null });
    await until(async () => expect([...(await folders.next(10))]).toContain(top));
    await expectWatched(folders, wanted, inner);
  });

  it('hears a folder that was missing, once it is tried again', async () => {
    const late = join(scratch(), 'late');
    const [folders, wanted] = [new FolderWatch(false), new Set([late])];
    onTestFinished(() => folders.close());
    folders.cover(wanted, []);
    writeTree(late, { file: '' });
    folders.forgetFailures();
    await expectWatched(folders, wanted, late);
  });
});

describe('a watcher for each tree', () => {
  const COVERED = ['/app', '/app/a', '/app/a/tasks', '/app/b', '/app/.git', '/linked/c'];
  const TREES = ['/app', '/app', '/app/.worktrees/lane', '/app/.git', '/linked', '/unread'];

  /** Stands in for the system, whose events `hear` gives. */
  async function started() {
    const listeners = new Map();
    vi.mocked(watch).mockImplementation((top, options, listener) => {
      expect(options).toEqual({ recursive: true });
      listeners.set(top, listener);
      return Object.assign(new EventEmitter(), { close: () => listeners.delete(top) });
    });
    onTestFinished(() => vi.mocked(watch).mockReset());
    const folders = new FolderWatch(true);
    folders.cover(new Set(COVERED), TREES);
    expect(await folders.next(0)).toEqual(new Set(COVERED));
    const hear = async (event, name) => {
      listeners.get('/app')(event, name);
      return [...(await folders.next(0))].sort();
    };
    return { folders, listeners, hear };
  }

  it('watches only the outermost trees that were read, until it is closed', async () => {
    const { folders, listeners } = await started();
    expect([...listeners.keys()]).toEqual(['/app', '/linked']);
    folders.close();
    expect(listeners.size).toBe(0);
  });

  it.each([
    ['change', 'a/tasks/WP01.md', ['/app/a/tasks']],
    ['rename', 'a', ['/app', '/app/a', '/app/a/tasks']],
    ['change', 'node_modules/x/index.js', []],
    ['change', null, ['/app', '/app/.git', '/app/a', '/app/a/tasks', '/app/b']],
  ])('takes a %s of %s for %j', async (event, name, touched) => {
    expect(await (await started()).hear(event, name)).toEqual(touched);
  });

  it('counts a folder as touched when it is first covered, since its events were passed over', async () => {
    const { folders } = await started();
    folders.cover(new Set([...COVERED, '/app/new']), TREES);
    expect(await folders.next(0)).toEqual(new Set(['/app/new']));
  });
});
