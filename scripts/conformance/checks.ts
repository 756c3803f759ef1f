import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { mergeEventLogs, parseEventLog, reduceLog, type ReduceOptions } from 'worklanes';
import { checkProject } from 'worklanes/node';
import { must } from '../support/results.js';
import type { Tally } from './tally.js';

interface ExpectedMerge {
  readonly lanes: unknown;
  readonly causalLanes: unknown;
  readonly eventIds: readonly string[];
}

const linesOf = (text: string) => text.split('\n').filter((line) => line !== '');

function mergeCases(tally: Tally, name: string) {
  const texts = ['base', 'ours', 'theirs'].map((side) =>
    tally.text(`merges/${name}/${side}.jsonl`),
  );
  const expected = JSON.parse(tally.text(`merges/${name}/expected.json`)) as ExpectedMerge;
  const merged = must(mergeEventLogs(texts));
  const lanesUnder = (rules: ReduceOptions['rules']) =>
    Object.fromEntries(
      reduceLog(must(parseEventLog(merged)), { rules }).workPackages.map(({ id, lane }) => [
        id,
        lane,
      ]),
    );
  const ids = linesOf(merged).map((line) => (JSON.parse(line) as { event_id: string }).event_id);
  const given = new Set(texts.flatMap(linesOf));
  const conflicted = `<<<<<<< ours\n${texts[1]}||||||| base\n${texts[0]}=======\n${texts[2]}>>>>>>> theirs\n`;
  return [
    name,
    [
      ids.sort(),
      lanesUnder('chronological'),
      lanesUnder('causal'),
      linesOf(merged).every((line) => given.has(line)),
      must(mergeEventLogs([conflicted])),
    ],
    [expected.eventIds.toSorted(), expected.lanes, expected.causalLanes, true, merged],
  ] as const;
}

export async function checkMergesAndFindings(tally: Tally): Promise<void> {
  const names = readdirSync(join(tally.corpus, 'merges')).filter((name) => /^\d+$/.test(name));
  tally.check(
    'real merges',
    names.map((name) => mergeCases(tally, name)),
  );
  for (const project of ['spec-kitty', 'spec-kitty-4']) {
    const { findings } = must(await checkProject(join(tally.corpus, project)));
    tally.check(`no errors in ${project}`, [
      [project, findings.filter(({ severity }) => severity === 'error'), []],
    ]);
    const codes = findings.map(({ code }) => code);
    const counts = [...new Set(codes)].map(
      (code) => `${codes.filter((other) => other === code).length} ${code}`,
    );
    console.log(`             warnings: ${counts.join(', ')}`);
  }
}
