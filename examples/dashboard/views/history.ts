import type { AnnotationDelta, HistoryEntry } from 'worklanes';
import { actorName } from '../../shared/wording.js';
import { badgeOf } from './columns.js';

const UPDATES: Record<Exclude<keyof AnnotationDelta, 'note'>, string> = {
  releaseRuntimeClaim: 'the claim',
  shellPid: 'the claim',
  shellPidCreatedAt: 'the claim',
  agent: 'the agent',
  agentProfile: 'the agent',
  agentProfileVersion: 'the agent',
  role: 'the agent',
  model: 'the agent',
  provider: 'the agent',
  assignee: 'the assignee',
  subtasks: 'the subtasks',
  trackerRefs: 'the linked issues',
  trackerRefsReplace: 'the linked issues',
  review: 'the review override',
};

/** What Spec Kitty's commands write at the start of a reason, or in place of one. */
const STOCK_REASONS = [
  /^(?:move-task|backward rewind): \w+ -> \w+(?:: review-cycle:\S+$|: |$)/,
  /^(?:Force move to \w+|canonical bootstrap|(?:bootstrap|sync) from frontmatter.*)$/,
  /^[a-z]+_[\w:]+$/,
];

const ownWordsIn = (reason: string | null) =>
  STOCK_REASONS.reduce((rest, stock) => rest.replace(stock, ''), reason ?? '') || null;

function describeDelta(delta: AnnotationDelta): string | null {
  const updated = Object.entries(UPDATES).flatMap(([key, words]) => (key in delta ? words : []));
  const list = new Intl.ListFormat('en').format(new Set(updated));
  return delta.note ?? (list ? `Updated ${list}` : null);
}

export function historyItem({ row, setAside }: HistoryEntry) {
  const isMove = row.kind === 'transition';
  const remarks = [
    actorName(row.actor),
    isMove && row.force && 'forced',
    setAside && 'does not count',
  ];
  return {
    at: row.instant,
    badge: isMove ? badgeOf(row.to) : null,
    remark: remarks.filter(Boolean).join(' · '),
    text: isMove ? ownWordsIn(row.reason) : describeDelta(row.delta),
  };
}
