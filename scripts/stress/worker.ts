// A writer in a process of its own. It runs each job that it is sent, and answers with the code.
import * as node from 'worklanes/node';
import { codeOf } from '../support/results.js';

export interface Job {
  readonly operation: 'startImplementation' | 'annotateWorkPackage' | 'rejectReview';
  readonly directory: string;
  readonly request: object;
}

process.on('message', ({ operation, directory, request }: Job) => {
  void node[operation](directory, request as never).then((result) =>
    process.send?.(codeOf(result)),
  );
});
process.on('disconnect', () => process.exit());
process.send?.('ready');
