import type { SourceCode } from 'eslint';
import { DISPLAY_LANES, laneNamed, type Lane } from '../lane/lane.js';
import { holdsLane, isProbedWithLane, isSoughtAmongLanes } from './evidence.js';
import { is, outermost, type Node } from './syntax.js';

const lettersOf = (text: string) => text.toLowerCase().replace(/[\s_-]/g, '');

/** Whether one letter is missing, extra, swapped or wrong. A short name is too near other words for the last. */
function isSlipOf(typed: string, name: string): boolean {
  if (Math.abs(typed.length - name.length) > 1) return false;
  let at = 0;
  while (at < name.length && typed[at] === name[at]) at++;
  const [rest, wanted] = [typed.slice(at), name.slice(at)];
  if (rest === wanted) return true;
  if (at === 0) return false;
  const swapped = rest.charAt(1) + rest.charAt(0) + rest.slice(2);
  const isOneWrong = name.length > 5 && rest.slice(1) === wanted.slice(1);
  return isOneWrong || swapped === wanted || rest === wanted.slice(1) || rest.slice(1) === wanted;
}

/** Whether a lane is tested against the value. Text that is only stored may be a label or a class. */
function isTestedAgainstLane(source: SourceCode, value: Node): boolean {
  const node = outermost(value);
  const { parent } = node;
  if (is(parent, 'BinaryExpression') && /^[=!]==?$/.test(parent.operator))
    return holdsLane(source, parent.left === node ? parent.right : parent.left);
  if (is(parent, 'SwitchCase') && is(parent.parent, 'SwitchStatement'))
    return holdsLane(source, parent.parent.discriminant);
  return is(parent, 'ArrayExpression')
    ? isProbedWithLane(source, parent)
    : isSoughtAmongLanes(node);
}

/** The lane that a string was probably meant to be, where it names none. */
export function laneMeantBy(source: SourceCode, node: Node, text: string): Lane | undefined {
  if (text.length > 16 || laneNamed(text)) return undefined;
  const typed = lettersOf(text);
  const lane = DISPLAY_LANES.find((name) => isSlipOf(typed, lettersOf(name)));
  return lane && isTestedAgainstLane(source, node) ? lane : undefined;
}
