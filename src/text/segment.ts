import { quote, type Problem } from '../problem/problem.js';

/** Whether the text can be one step of a path without leading anywhere else. */
export function isSafeSegment(text: unknown): text is string {
  return typeof text === 'string' && /^[A-Za-z0-9][\w.-]*$/.test(text) && !text.includes('..');
}

export function unsafeSegment(text: unknown): Problem<'unsafe-segment'> {
  return {
    code: 'unsafe-segment',
    message: `${quote(text)} cannot be part of a path. Start with a letter or digit, use only those, ".", "_" and "-", and avoid "..".`,
  };
}
