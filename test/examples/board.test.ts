import { describe, expect, it } from 'vitest';
import { runExample } from '../support/examples.js';
import { scratch } from '../support/index.js';

describe('examples/board.ts', () => {
  it('fits both formats of the sample in 20 lines of 80 columns', () => {
    const { stdout } = runExample('board.ts');
    const lines = stdout.trimEnd().split('\n');
    expect(lines.length).toBeLessThanOrEqual(20);
    expect(lines.filter(({ length }) => length > 80)).toEqual([]);
    expect(stdout).toMatch(/In progress +paint-the-door/);
    expect(stdout).toMatch(/Review +WP03 +Frame the roof +in review, rita/);
  });

  it('shows only the mission whose folder it is given', () => {
    const { stdout } = runExample('board.ts', 'examples/sample/kitty-specs/002-rain-barrel');
    expect(stdout).toMatch(/^Spec Kitty mission: Rain barrel\n/);
  });
});

describe('a path with nothing to show', () => {
  it.each(['board.ts', 'dashboard/main.ts'])('ends %s with what to give instead', (program) => {
    expect(runExample(program, scratch())).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('is neither a project nor a mission'),
    });
  });

  it('sends an OpenSpec project from the dashboard to the board', () => {
    expect(runExample('dashboard/main.ts', scratch({ 'openspec/changes': null }))).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('npm run board'),
    });
  });
});
