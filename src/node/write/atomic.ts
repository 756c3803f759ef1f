import { existsSync } from 'node:fs';
import { chmod, chown, readFile, rename, rm, stat, writeFile } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

const SHARING_WAIT_MS = 5000;

/** Windows refuses to replace or reopen a file while another process is reading it. */
export function isBusyOnWindows(error: unknown): boolean {
  const { code } = error as NodeJS.ErrnoException;
  return (
    process.platform === 'win32' && (code === 'EPERM' || code === 'EACCES' || code === 'EBUSY')
  );
}

export async function moveOver(source: string, path: string): Promise<void> {
  const deadline = performance.now() + SHARING_WAIT_MS;
  for (;;) {
    try {
      await rename(source, path);
      return;
    } catch (error) {
      if (!isBusyOnWindows(error) || performance.now() > deadline) throw error;
      await sleep(10);
    }
  }
}

/** A hidden name beside a file. It is always the same, so the next write clears what a crash leaves. */
export function siblingOf(path: string, suffix = ''): string {
  return join(dirname(path), `.${basename(path)}.worklanes${suffix}`);
}

/** Writes a file's next content beside it, with its mode and owner, and reads it back. */
export async function writeDraft(path: string, text: string): Promise<void> {
  const draft = siblingOf(path);
  const content = Buffer.from(text);
  await rm(draft, { force: true });
  await writeFile(draft, content, { flag: 'wx', flush: true });
  if (!content.equals(await readFile(draft)))
    throw new Error('it does not read back as it was written');
  if (!existsSync(path)) return;
  const { mode, uid, gid } = await stat(path);
  if (process.getuid?.() === 0) await chown(draft, uid, gid);
  await chmod(draft, mode);
}

/** Removes what is only in the way. A failure to do so harms nothing. */
export function discard(path: string): Promise<void> {
  return rm(path, { force: true }).catch(() => undefined);
}

/** A reader sees the old content or the new, never a part. */
export async function replaceFile(path: string, text: string): Promise<void> {
  try {
    await writeDraft(path, text);
    await moveOver(siblingOf(path), path);
  } finally {
    await discard(siblingOf(path));
  }
}
