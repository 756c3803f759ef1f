import { Lane, parseLane } from 'worklanes';

/** The one place where the application's strings become lanes. It always took an unknown name for no lane. */
export const laneOf = (name: string): Lane => parseLane(name).unwrapOr(Lane.Genesis);
