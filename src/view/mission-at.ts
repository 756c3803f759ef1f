import type { EventLog } from '../log/rows.js';
import { joinLog } from '../mission/build.js';
import { LOG_FILE } from '../mission/layout.js';
import { metaAt } from '../mission/lifecycle.js';
import type { Mission, MissionDiagnostic } from '../mission/mission.js';
import { inFile } from '../problem/problem.js';
import { instantOf, invalidTime, type Instant, type Time } from '../time/instant.js';

function logUntil(
  { transitions, annotations, retrospectives, milestones }: EventLog,
  time: Instant | undefined,
): EventLog {
  const stood = ({ instant }: { readonly instant: Instant | null }) =>
    time !== undefined && instant !== null && instant <= time;
  return {
    transitions: transitions.filter(stood),
    annotations: annotations.filter(stood),
    retrospectives: retrospectives.filter(stood),
    milestones: milestones.filter(stood),
    diagnostics: [],
  };
}

function hasRowAfter(log: EventLog, time: Instant): boolean {
  return [log.transitions, log.annotations, log.retrospectives, log.milestones].some((rows) =>
    rows.some(({ instant }) => instant !== null && instant > time),
  );
}

const isOfLog = ({ file }: MissionDiagnostic) => file?.endsWith(LOG_FILE) === true;

/**
 * The mission as its log stood at a time, with today's files. A work package with no row yet is in
 * `Lane.Genesis`, and a later acceptance, merge or discarding is ignored. A mission in an old layout
 * has no history, and comes back unchanged. An invalid `time` gives an empty log, and a diagnostic.
 */
export function missionAt(mission: Mission, time: Time): Mission {
  const instant = instantOf(time);
  const meta = instant ? metaAt(mission.meta, mission.log, instant) : {};
  const isCurrent = instant && meta === mission.meta && !hasRowAfter(mission.log, instant);
  if (isCurrent || mission.layout !== 'log') return mission;
  const roster = mission.workPackages.flatMap(({ id, file, metadata, authoredAgent: agent }) =>
    file === null ? [] : [{ id, file, metadata, agent, folderLane: null }],
  );
  const past = joinLog(logUntil(mission.log, instant), roster, meta);
  const logFile = mission.diagnostics.find(isOfLog)?.file ?? LOG_FILE;
  return {
    ...mission,
    ...past,
    diagnostics: [
      ...(instant ? [] : [invalidTime('time', time)]),
      ...past.diagnostics.map((problem) => inFile(logFile, problem)),
      ...mission.diagnostics.filter((problem) => !isOfLog(problem)),
    ],
  };
}
