// A writer in a process of its own. It runs each job that it is sent, and answers with the code.
import * as node from 'worklanes/node';
import { codeOf } from '../support/results.js';

export interface Job {
  readonly operation:
    'startImplementation' | 'annotateWorkPackage' | 'rejectReview' | 'setTaskDone';
  readonly directory: string;
  /** The OpenSpec change, for `setTaskDone`. */
  readonly id?: string;
  readonly request: object;
}

process.on('message', ({ operation, directory, id = '', request }: Job) => {
  const write =
    operation === 'setTaskDone'
      ? node.setTaskDone(directory, id, request as never)
      : node[operation](directory, request as never);
  void write.then((result) => process.send?.(codeOf(result)));
});
process.on('disconnect', () => process.exit());
process.send?.('ready');
