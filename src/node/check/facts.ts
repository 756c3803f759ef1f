import type { CheckFacts } from '../../check/check-mission.js';
import { citationsIn, type Citation } from '../../check/references.js';
import { LOG_LIMIT, MARKDOWN_LIMIT } from '../../format/limits.js';
import { LOG_FILE, SNAPSHOT_FILE, TASKS_FILE } from '../../mission/layout.js';
import type { Problem } from '../../problem/problem.js';
import { classifyReference } from '../../review/reference.js';
import type { LoadedMission } from '../mission/read-mission.js';
import type { Survey } from '../mission/survey.js';
import { findFeedback } from '../review/cycles.js';
import { resolveReference } from '../review/resolve.js';

/** A file that cannot be read is checked as one that is empty. */
function textsIn({ home, log }: LoadedMission): Record<string, string> {
  const { folder } = home.log.place;
  const texts = {
    [LOG_FILE]: log?.text ?? null,
    [SNAPSHOT_FILE]: folder.text(SNAPSHOT_FILE, LOG_LIMIT).unwrapOr(''),
    [TASKS_FILE]: folder.text(TASKS_FILE, MARKDOWN_LIMIT).unwrapOr(''),
  };
  return Object.fromEntries(
    Object.entries(texts).flatMap(([name, text]) => (text === null ? [] : [[name, text]])),
  );
}

function whyUnresolved(
  loaded: LoadedMission,
  survey: Survey,
  { reference, row, isStanding }: Citation,
): Promise<Problem | null> {
  if (isStanding)
    return findFeedback(loaded, survey, row.wpId).match(
      () => null,
      (error) => error,
    );
  return classifyReference(reference).match(
    async (read) => (await resolveReference(survey, read, loaded)).reason,
    (problem) => Promise.resolve(problem),
  );
}

/** The facts that lie in a mission's own files. */
export async function gatherCheckFacts(loaded: LoadedMission, survey: Survey): Promise<CheckFacts> {
  const unresolved = [];
  for (const citation of citationsIn(loaded.mission)) {
    const reason = await whyUnresolved(loaded, survey, citation);
    if (reason) unresolved.push({ wpId: citation.row.wpId, reference: citation.reference, reason });
  }
  return { files: textsIn(loaded), unresolved };
}
