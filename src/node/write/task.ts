import { resolve } from 'node:path';
import { err, type ResultAsync } from 'neverthrow';
import { MARKDOWN_LIMIT } from '../../format/limits.js';
import type { ChangeTask } from '../../openspec/change-detail.js';
import { checkTickRequest, withTaskDone } from '../../openspec/tick.js';
import type { TickError, TickRequest } from '../../openspec/tick.js';
import { inFile, listSome, quote, type FileCode, type Problem } from '../../problem/problem.js';
import { realFile } from '../files/paths.js';
import type { WaitOptions } from '../store/lock.js';
import { editChange, type ChangeWriteError } from './change.js';

/**
 * Ticks or clears the box of one task, and gives the task as it is now. It changes one character,
 * and none if the box says that already. A task that has moved is found by its text, if that is unique.
 *
 * @example
 * ```ts
 * import { setTaskDone } from 'worklanes/node';
 *
 * const request = { file: 'tasks.md', line: 1, text: 'Cut the boards', isDone: true };
 * const task = await setTaskDone('.', 'add-window-box', request);
 * if (task.isOk()) console.log(task.value.isDone); // true
 * ```
 */
export function setTaskDone(
  root: string,
  id: string,
  request: TickRequest & WaitOptions,
): ResultAsync<ChangeTask, ChangeWriteError | TickError> {
  const given = { ...request };
  return checkTickRequest(given).asyncAndThen(() =>
    editChange<ChangeTask, TickError | Problem<FileCode>>(
      root,
      id,
      given,
      (project, { change, directory, taskFiles }) => {
        const real = (name: string) => realFile(resolve(change.directory, name));
        const file = taskFiles.find((name) => real(name) === real(given.file));
        if (file === undefined) {
          const message = `${quote(given.file)} does not hold the tasks of ${id}. They are in ${listSome(taskFiles)}.`;
          return err({ code: 'task-file-untracked', field: 'file', message } as const);
        }
        return project.text(`${directory}/${file}`, MARKDOWN_LIMIT).andThen((stored) =>
          withTaskDone(stored ?? '', given)
            .map(({ text, task }) => ({
              value: { file, ...task },
              files: text === stored ? {} : { [file]: text },
            }))
            .mapErr((error) => inFile(resolve(change.directory, file), error)),
        );
      },
    ),
  );
}
