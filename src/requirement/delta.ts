import type { Requirement } from './requirement.js';

/** One thing that a change does to the requirement called `name`. */
export type Delta = { readonly name: string; readonly line: number } & (
  | { readonly operation: 'added'; readonly requirement: Requirement }
  | { readonly operation: 'modified'; readonly requirement: Requirement }
  | {
      readonly operation: 'removed';
      /** The Markdown under it, which usually gives a reason and a migration. */
      readonly text: string;
    }
  | { readonly operation: 'renamed'; readonly to: string }
);

export type Operation = Delta['operation'];

export type DeltaOf<O extends Operation> = Extract<Delta, { operation: O }>;

export const only = <O extends Operation>(operation: O, deltas: readonly Delta[]) =>
  deltas.filter((delta): delta is DeltaOf<O> => delta.operation === operation);

export const namesIn = (delta: Delta) =>
  delta.operation === 'renamed' ? [delta.name, delta.to] : [delta.name];
