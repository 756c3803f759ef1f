import fc from 'fast-check';
import { afterAll } from 'vitest';
import { removeScratch } from '../../scripts/support/scratch.js';

fc.configureGlobal({ seed: 20270102, numRuns: 200 });

afterAll(removeScratch);
