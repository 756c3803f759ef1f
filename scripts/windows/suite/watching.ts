import assert from 'node:assert/strict';
import { appendFileSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { watchProject } from 'worklanes/node';
import { must } from '../../support/results.js';
import { freshProject } from './project.js';

const openWatchers = () =>
  process.getActiveResourcesInfo().filter((name) => name === 'FSEventWrap').length;

export const WATCHING = {
  'watches a project with one watcher, which lets a mission be renamed': async () => {
    const { root, directory } = freshProject();
    const stop = new AbortController();
    const updates = watchProject(root, { signal: stop.signal });
    const nextKinds = async () => {
      const { value } = await updates.next();
      assert.ok(value);
      return must(value).changes.map(({ kind }) => kind);
    };
    try {
      await nextKinds();
      appendFileSync(join(directory, 'tasks', 'WP01-part.md'), 'More.\n');
      assert.deepEqual(await nextKinds(), ['wp-updated']);
      assert.equal(openWatchers(), 1);
      renameSync(directory, `${directory}-again`);
      assert.deepEqual(await nextKinds(), ['mission-added', 'mission-removed']);
    } finally {
      stop.abort();
    }
  },
};
