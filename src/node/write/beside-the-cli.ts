import { statSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { fromThrowable } from 'neverthrow';
import { cutLines, isCliSubject } from '../../log/cut.js';
import { missingRows, textOfRows } from '../../log/lines.js';
import { LOG_FILE } from '../../mission/layout.js';
import { readGitFile, type GitDirectory } from '../git/directory.js';
import { commitsSince, committedText } from '../git/history.js';
import { isMidway, pathIn, type Status } from '../git/status.js';

// Spec Kitty 3.2 commits without its lock. Any other commit at that time makes its own fail, and it
// then cuts the log back, with everyone's rows. So a write lets it finish, and puts back what it cut.

const STAGED_MS = 20_000;
const APPENDED_MS = 3000;

/** Where writes to a mission keep what git and its hooks must not see. */
export const scratchOf = ({ checkout, folder }: Status) =>
  join(checkout.gitFolder, 'worklanes', basename(folder));

/** This file is as old as our last write, and names the commit that it left. */
const markerOf = (status: Status) => `${scratchOf(status)}.commit`;

/** A failure only means that the next write waits longer, and looks further back. */
export function markWritten(status: Status, commit: string | undefined): Promise<void> {
  return writeFile(markerOf(status), commit ?? status.head ?? '').catch(() => undefined);
}

const changedAt = (path: string) => fromThrowable(() => statSync(path).mtimeMs)().unwrapOr(0);

/** The log as `HEAD` has it, given its text on disk. */
async function committedLog(status: Status, text: string): Promise<string> {
  const path = pathIn(status, LOG_FILE);
  return status.files.has(path) ? ((await committedText(status, `HEAD:${path}`)) ?? '') : text;
}

export async function hasUncommittedRows(status: Status, text: string): Promise<boolean> {
  return missingRows(text, await committedLog(status, text)).length > 0;
}

/** Whether another process has just staged a file of the mission, or added rows. */
export async function isAboutToCommit(git: GitDirectory, status: Status, text: string) {
  // Staging a file writes its blob, or touches it.
  const stagedAt = (blob: string) =>
    changedAt(join(git.path, 'objects', blob.replace(/../, '$&/')));
  const files = [...status.files.values()];
  if (isMidway(status)) return false;
  if (files.some((file) => file.kind === 'staged' && Date.now() - stagedAt(file.blob) < STAGED_MS))
    return true;
  const appendedAt = changedAt(join(status.folder, LOG_FILE));
  const isRecent =
    Date.now() - appendedAt < APPENDED_MS && appendedAt > changedAt(markerOf(status));
  return isRecent && hasUncommittedRows(status, text);
}

/** The lines that the CLI's commits have cut since our last write, and that no later commit had. */
async function cutByCommits(status: Status): Promise<string> {
  const [head, path] = [status.head, pathIn(status, LOG_FILE)];
  const last = /^[\da-f]{40,}$/.exec(readGitFile(markerOf(status)))?.[0] ?? null;
  if (head === null || head === last) return '';
  const logIn = (commit = '') => commit && committedText(status, `${commit}:${path}`);
  let cut = '';
  for (const { id, parent, subject } of await commitsSince(status, last, [path])) {
    if (cut === '' && !isCliSubject(subject)) continue;
    const [before, after] = await Promise.all([isCliSubject(subject) && logIn(parent), logIn(id)]);
    if (after !== null) cut = textOfRows(missingRows(cut, after)) + cutLines(before || '', after);
  }
  return cut;
}

/** The lines to put back into a log whose text on disk is `text`. Any other removal stands. */
export async function findCutLines(status: Status, text: string): Promise<string> {
  const cut = (await cutByCommits(status)) + cutLines(await committedLog(status, text), text);
  return textOfRows(missingRows(cut, text));
}
