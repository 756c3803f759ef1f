import { randomUUID } from 'node:crypto';
import type { Problem, Result } from 'worklanes';
import type { ShownProject } from '../views/project.js';

export interface Update {
  readonly project: ShownProject;
}

/** The latest project, which all pages share. */
export class Feed {
  /** Changes with every item of the watcher, since a file that no `Project` holds may have changed. */
  revision = randomUUID();
  /** Why the last read failed. The last good project stays up beside it. */
  failure: string | null = null;
  /** By folder. A mission that can no longer be read keeps the name that it had. */
  readonly formerNames = new Map<string, string>();

  /** `home` is the key of the mission that a page starts with. */
  constructor(
    readonly root: string,
    readonly home: string | null,
    public project: ShownProject,
  ) {}

  publish(update: Result<Update, Problem>): void {
    for (const { folder, friendlyName } of this.project.missions)
      this.formerNames.set(folder, friendlyName ?? folder);
    if (update.isOk()) this.project = update.value.project;
    this.failure = update.isErr() ? update.error.message : null;
    this.revision = randomUUID();
  }
}
