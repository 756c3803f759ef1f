import type { CheckFacts } from '../../check/check-mission.js';
import { citationsIn, type Citation } from '../../check/references.js';
import { LOG_LIMIT, MARKDOWN_LIMIT } from '../../format/limits.js';
import { LOG_FILE, SNAPSHOT_FILE, TASKS_FILE } from '../../mission/layout.js';
import type { FileCode, Problem } from '../../problem/problem.js';
import { classifyReference } from '../../review/reference.js';
import type { LoadedMission } from '../mission/read-mission.js';
import type { Survey } from '../mission/survey.js';
import { findFeedback } from '../review/cycles.js';
import { resolveReference } from '../review/resolve.js';

function readFiles({ home, log }: LoadedMission) {
  const files: Record<string, string> = log ? { [LOG_FILE]: log.text } : {};
  const unreadable: Problem<FileCode>[] = [];
  for (const [name, limit] of [
    [SNAPSHOT_FILE, LOG_LIMIT],
    [TASKS_FILE, MARKDOWN_LIMIT],
  ] as const) {
    const text = home.log.place.folder.text(name, limit);
    if (text.isErr()) unreadable.push(text.error);
    else if (text.value !== null) files[name] = text.value;
  }
  return { files, unreadable };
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

/** The facts that lie in a mission's own files, and why any of those cannot be read. */
export async function gatherCheckFacts(
  loaded: LoadedMission,
  survey: Survey,
): Promise<CheckFacts & { readonly unreadable: readonly Problem<FileCode>[] }> {
  const unresolved = [];
  for (const citation of citationsIn(loaded.mission)) {
    const reason = await whyUnresolved(loaded, survey, citation);
    if (reason) unresolved.push({ wpId: citation.row.wpId, reference: citation.reference, reason });
  }
  return { ...readFiles(loaded), unresolved };
}
