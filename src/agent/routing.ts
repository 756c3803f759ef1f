import type { Result } from 'neverthrow';
import * as z from 'zod/mini';
import type { Problem } from '../problem/problem.js';
import { nonEmptyText, parseFields } from '../schema/fields.js';
import { once } from '../schema/once.js';
import type { ProfileCatalog } from './catalog.js';
import { matchesGlob } from './glob.js';
import type { AgentProfile } from './profile.js';

/** What is known of a task. */
export interface TaskContext {
  readonly language?: string | undefined;
  readonly framework?: string | undefined;
  readonly filePaths?: readonly string[] | undefined;
  readonly keywords?: readonly string[] | undefined;
  /** A role or a profile's id. Only profiles that match it are ranked. */
  readonly requiredRole?: string | undefined;
  /** How many tasks are running. */
  readonly currentWorkload?: number | undefined;
  /** `medium` by default. */
  readonly complexity?: 'low' | 'medium' | 'high' | undefined;
}

/**
 * A profile's score for a task, with its terms:
 * `(0.4 language + 0.2 framework + 0.2 files + 0.1 keywords + 0.1 role + priority) × workload × fit`.
 */
export interface RankedProfile {
  readonly profile: AgentProfile;
  readonly score: number;
  readonly terms: {
    readonly language: 0 | 1;
    readonly framework: 0 | 1;
    readonly files: 0 | 1;
    readonly keywords: 0 | 1;
    /** 1 for the id or the primary role, 0.5 for a secondary role, 0 when none is required. */
    readonly role: 0 | 0.5 | 1;
    /** The routing priority, divided by 100. */
    readonly priority: number;
    readonly workload: number;
    /** Specialists suit hard tasks, and generalists easy ones. */
    readonly fit: number;
  };
}

const taskFields = /* @__PURE__ */ once(() => {
  const text = z.nullish(z.string());
  const texts = z.nullish(z.array(z.string()));
  return z.object({
    language: text,
    framework: text,
    filePaths: texts,
    keywords: texts,
    requiredRole: z.nullish(nonEmptyText()),
    currentWorkload: z.nullish(z.int()),
    complexity: z.nullish(z.enum(['low', 'medium', 'high'])),
  });
});

const SPECIALIST_FIT = { low: 0.9, medium: 1, high: 1.1 };
const GENERALIST_FIT = { low: 1, medium: 1, high: 0.9 };

function wordMatcher(words: readonly (string | null | undefined)[]) {
  const wanted = new Set(words.map((word) => word?.toLowerCase()));
  return (listed: readonly string[] = []) =>
    listed.some((word) => wanted.has(word.toLowerCase())) ? 1 : 0;
}

/** Profiles share most of their patterns, so each is tried once. */
function pathMatcher(paths: readonly string[]) {
  const outcomes = new Map<string, boolean>();
  const matches = (pattern: string) => {
    if (!outcomes.has(pattern))
      outcomes.set(
        pattern,
        paths.some((path) => matchesGlob(pattern, path)),
      );
    return outcomes.get(pattern);
  };
  return (patterns: readonly string[] = []) => (paths.length > 0 && patterns.some(matches) ? 1 : 0);
}

function roleTerm(
  { profileId, role, roles }: AgentProfile,
  required: string | undefined,
): 0 | 0.5 | 1 {
  if (required === profileId.toLowerCase() || required === role) return 1;
  return roles.some((other) => other === required) ? 0.5 : 0;
}

/**
 * Ranks the profiles that could take a task, best first. Primary matches of the required role come
 * before secondary ones, whatever their scores. A profile marked `sentinel` is ranked only when the
 * required role selects it.
 */
export function rankProfiles(
  catalog: ProfileCatalog,
  task: TaskContext = {},
): Result<RankedProfile[], Problem<'task-context-invalid'>> {
  return parseFields(taskFields(), task, { invalid: 'task-context-invalid' }).map((context) => {
    const required = context.requiredRole?.toLowerCase();
    const specialists = new Set(
      catalog.entries
        .filter(({ parent }) => parent !== null)
        .map(({ profile }) => profile.profileId),
    );
    const [language, framework, keywords] = [
      wordMatcher([context.language]),
      wordMatcher([context.framework]),
      wordMatcher(context.keywords ?? []),
    ];
    const files = pathMatcher(context.filePaths ?? []);
    const running = context.currentWorkload ?? 0;
    const workload = running <= 2 ? 1 : running <= 4 ? 0.85 : 0.7;

    const rank = (profile: AgentProfile): RankedProfile => {
      const lists = profile.specializationContext;
      const terms = {
        language: language(lists?.languages),
        framework: framework(lists?.frameworks),
        files: files(lists?.filePatterns),
        keywords: keywords(lists?.domainKeywords),
        role: roleTerm(profile, required),
        priority: profile.routingPriority / 100,
        workload,
        fit: (specialists.has(profile.profileId) ? SPECIALIST_FIT : GENERALIST_FIT)[
          context.complexity ?? 'medium'
        ],
      } as const;
      const base =
        terms.language * 0.4 +
        terms.framework * 0.2 +
        terms.files * 0.2 +
        terms.keywords * 0.1 +
        terms.role * 0.1;
      return { profile, terms, score: (base + terms.priority) * workload * terms.fit };
    };
    return catalog.profiles
      .filter((profile) =>
        required === undefined ? !profile.sentinel : roleTerm(profile, required) > 0,
      )
      .map(rank)
      .sort((a, b) => b.terms.role - a.terms.role || b.score - a.score);
  });
}
