import { Lane } from 'worklanes';

/** The column of each lane, in board order. The terminal board and the dashboard both use it. */
export const COLUMNS = {
  [Lane.Planned]: 'Planned',
  [Lane.Claimed]: 'In progress',
  [Lane.InProgress]: 'In progress',
  [Lane.ForReview]: 'Review',
  [Lane.InReview]: 'Review',
  [Lane.Approved]: 'Approved',
  [Lane.Done]: 'Done',
  [Lane.Blocked]: 'Blocked',
  [Lane.Canceled]: 'Canceled',
} as const;
