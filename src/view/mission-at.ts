import type { EventLog } from '../log/rows.js';
import { joinLog } from '../mission/build.js';
import { metaAt } from '../mission/lifecycle.js';
import type { Mission } from '../mission/mission.js';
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

/**
 * The mission as its log stood at a time, with today's files. Its diagnostics are those of that log.
 * A mission in an old layout has no history, and comes back unchanged. A `time` that is no time gives
 * an empty log, and a diagnostic.
 */
export function missionAt(mission: Mission, time: Time): Mission {
  if (mission.layout !== 'log') return mission;
  const instant = instantOf(time);
  const roster = mission.workPackages.flatMap(({ id, file, metadata, authoredAgent: agent }) =>
    file === null ? [] : [{ id, file, metadata, agent, folderLane: null }],
  );
  const past = joinLog(
    logUntil(mission.log, instant),
    roster,
    instant ? metaAt(mission.meta, mission.log, instant) : {},
  );
  return { ...mission, ...past, ...(!instant && { diagnostics: [invalidTime('time', time)] }) };
}
