import type { ServerResponse } from 'node:http';
import type { Result } from 'neverthrow';
import type { Problem } from 'worklanes';
import type { Project, ProjectUpdate } from 'worklanes/node';
import { projectView } from '../views/project.js';

/** A page that falls this far behind is cut off. It reconnects, and gets the latest state. */
const BACKLOG_BYTES = 1_000_000;

/** Holds the latest project, and sends its mission list to every open page as a server-sent event. */
export class Feed {
  readonly #pages = new Set<ServerResponse>();
  #failure: string | null = null;

  constructor(
    readonly root: string,
    public project: Project,
  ) {}

  subscribe(page: ServerResponse): void {
    page.writeHead(200, { 'content-type': 'text/event-stream' });
    page.write(this.#event());
    this.#pages.add(page);
    page.once('close', () => this.#pages.delete(page));
  }

  /** After a failed read, the last good project stays up beside the message. */
  publish(update: Result<ProjectUpdate, Problem>): void {
    if (update.isOk()) this.project = update.value.project;
    this.#failure = update.isErr() ? update.error.message : null;
    const event = this.#event();
    for (const page of this.#pages) {
      if (page.writableLength > BACKLOG_BYTES) page.destroy();
      else page.write(event);
    }
  }

  #event(): string {
    return `data: ${JSON.stringify(projectView(this.root, this.project, this.#failure))}\n\n`;
  }
}
