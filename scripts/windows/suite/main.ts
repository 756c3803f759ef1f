// Runs on Windows, in a project that has the tarball installed.
import assert from 'node:assert/strict';
import { LOCK } from './lock.js';
import { MISSION_WRITES } from './mission-writes.js';
import { OPENSPEC_WRITES } from './openspec-writes.js';
import { killPeers, startPython } from './peers.js';
import { READS } from './reads.js';
import { WATCHING } from './watching.js';

const CHECKS = { ...READS, ...WATCHING, ...LOCK, ...MISSION_WRITES, ...OPENSPEC_WRITES };

assert.equal(process.platform, 'win32');
console.log(`Node ${process.versions.node}, ${await startPython().ask('versions')}`);
for (const [name, check] of Object.entries(CHECKS)) {
  try {
    await check();
    console.log(`ok: ${name}`);
  } catch (error) {
    console.log(`FAILED: ${name}\n`, error);
    process.exitCode = 1;
  } finally {
    await killPeers();
  }
}
