import { describe, expect, it } from 'vitest';
import { refreshSnapshot } from '../../src/write/snapshot.js';
import { logOf, move } from '../support/index.js';

describe('a refreshed status.json', () => {
  const log = logOf([move(1, 'WP01', 'genesis', 'planned')]);
  const label = { number: 1, type: 'software-dev' };
  const refresh = (stored, specKittyVersion = null) =>
    refreshSnapshot(stored, log, { label, specKittyVersion });

  it.each([
    [null, '3.2.6', undefined],
    [null, '4.0.0', 2],
    ['{', '4.0.0', 2],
    ['{}', '4.0.0', undefined],
    ['{"schema_version": 2}', '3.2.6', 2],
  ])('keeps the version of %j, or else takes that of %s', (stored, project, version) => {
    const snapshot = JSON.parse(refresh(stored, project));
    expect([snapshot.schema_version, snapshot.work_packages.WP01.lane]).toEqual([
      version,
      'planned',
    ]);
  });

  it('is left alone when its version is unknown', () => {
    expect(refresh('{"schema_version": 3}')).toBe('{"schema_version": 3}');
  });

  it('keeps its line ends', () => {
    expect(refresh('{}\n')).not.toContain('\r');
    expect(refresh('{}\r\n')).toBe(refresh('{}\n').replaceAll('\n', '\r\n'));
  });
});
