import { err, ok, type Result } from 'neverthrow';
import { agentDiagnostics } from '../agent/assignment.js';
import { parseMarkdown, type FrontmatterCode } from '../format/frontmatter.js';
import { parseLane, type Lane } from '../lane/lane.js';
import type { WPId } from '../log/wp-id.js';
import type { Problem } from '../problem/problem.js';
import { isMapping, type Mapping } from '../schema/mapping.js';
import { dependenciesOf, listOf } from './dependencies.js';
import { checkWPFields, type WPFieldCode, type WPFields } from './fields.js';

/** What a work package's file says. A missing list is empty, and other missing keys are null. */
export interface WPMetadata {
  readonly id: WPId;
  /** Trimmed. The id, when the file has no title. */
  readonly title: string;
  readonly description: string | null;
  readonly dependencies: readonly WPId[];
  /** The subtasks' ids. */
  readonly subtasks: readonly string[];
  readonly requirementRefs: readonly string[];
  readonly trackerRefs: readonly string[];
  readonly ownedFiles: readonly string[];
  readonly createIntent: readonly string[];
  readonly tags: readonly string[];
  readonly executionMode: string | null;
  readonly authoritativeSurface: string | null;
  readonly planningBaseBranch: string | null;
  readonly mergeTargetBranch: string | null;
  readonly baseBranch: string | null;
  readonly baseCommit: string | null;
  readonly phase: string | null;
  readonly taskType: string | null;
  readonly priority: string | null;
  /** As written. `resolveAgent` interprets it, with the next three fields. */
  readonly agent: string | Readonly<Record<string, unknown>> | null;
  readonly agentProfile: string | null;
  readonly role: string | null;
  readonly model: string | null;
  /** Stale in any mission that has a log. The current lane is a `WorkPackage`'s `lane`. */
  readonly lane: Lane | null;
  /** Every key as the file spells it, with every scalar but null as text. */
  readonly frontmatter: Readonly<Record<string, unknown>>;
  readonly diagnostics: readonly Problem<WPDiagnosticCode>[];
}

/** Something to change in a work package's file that still reads. */
export type WPDiagnosticCode =
  'agent-extra-parts' | 'dependencies-misnamed' | 'dependencies-unclear';

/** Why a work package's file is refused. */
export type WPFileCode = FrontmatterCode | WPFieldCode;

export interface WPFile {
  readonly metadata: WPMetadata;
  readonly body: string;
  /** Faults for which Spec Kitty refuses the file, but which leave a board right. */
  readonly objections: readonly Problem<WPFileCode>[];
}

/** YAML gives a number or a boolean as text here, and neither names a tool. */
function agentOf(agent: unknown): WPMetadata['agent'] {
  if (typeof agent === 'string')
    return /^(?:true|false|-?\d+(?:\.\d+)?)$/.test(agent) ? null : agent;
  return isMapping(agent) ? agent : null;
}

/** A subtask is its id, or a mapping with an `id`, or `T001: its title`. */
function subtaskIdOf(subtask: unknown): string {
  const id = isMapping(subtask) ? (subtask.id ?? Object.keys(subtask)[0]) : subtask;
  return typeof id === 'string' ? id : JSON.stringify(subtask);
}

function toMetadata(fields: WPFields, frontmatter: Mapping): WPMetadata {
  const id = fields.work_package_id as WPId;
  const dependencies = dependenciesOf(frontmatter);
  return {
    id,
    title: (fields.title ?? fields.work_package_title)?.trim() || id,
    description: fields.description ?? null,
    dependencies: dependencies.ids as WPId[],
    subtasks: Array.isArray(fields.subtasks)
      ? fields.subtasks.filter((subtask) => subtask !== null).map(subtaskIdOf)
      : listOf(fields.subtasks),
    requirementRefs: listOf(fields.requirement_refs),
    trackerRefs: listOf(fields.tracker_refs),
    ownedFiles: fields.owned_files ?? [],
    createIntent: fields.create_intent ?? [],
    tags: fields.tags ?? [],
    executionMode: fields.execution_mode ?? null,
    authoritativeSurface: fields.authoritative_surface ?? null,
    planningBaseBranch: fields.planning_base_branch ?? null,
    mergeTargetBranch: fields.merge_target_branch ?? null,
    baseBranch: fields.base_branch ?? null,
    baseCommit:
      fields.base_commit === 'unknown' ? null : (fields.base_commit?.toLowerCase() ?? null),
    phase: fields.phase ?? null,
    taskType: fields.task_type ?? null,
    priority: fields.priority ?? null,
    agent: agentOf(frontmatter.agent),
    agentProfile: fields.agent_profile ?? null,
    role: fields.role ?? null,
    model: fields.model ?? null,
    lane: fields.lane ? parseLane(fields.lane).unwrapOr(null) : null,
    frontmatter,
    diagnostics: [...agentDiagnostics(frontmatter.agent), ...dependencies.diagnostics],
  };
}

function caseObjections(fields: WPFields): Problem<WPFileCode>[] {
  return (['lane', 'base_commit'] as const)
    .filter((field) => /[A-Z]/.test(fields[field] ?? ''))
    .map((field) => ({
      code: 'wp-field-invalid',
      field,
      message: `"${field}" must be in lower case for Spec Kitty to read it.`,
    }));
}

const NO_ID = {
  code: 'wp-field-missing',
  field: 'work_package_id',
  message: `"work_package_id" is missing, so the id in the file's name is used. Add it for Spec Kitty.`,
} as const;

/** Reads whatever is unambiguous, so that a board stays right where a strict check would stop. */
export function readWPFile(
  markdown: unknown,
  idInName?: string,
): Result<WPFile, Problem<WPFileCode>> {
  const objections: Problem<WPFileCode>[] = [];
  return parseMarkdown(markdown)
    .orElse((problem) => {
      if (problem.code !== 'frontmatter-missing') return err(problem);
      objections.push(problem);
      return parseMarkdown(String(markdown).trimStart());
    })
    .andThen(({ frontmatter, body }) => {
      const needsId = idInName !== undefined && !frontmatter.work_package_id;
      if (needsId) objections.push(NO_ID);
      return checkWPFields(
        needsId ? { ...frontmatter, work_package_id: idInName } : frontmatter,
      ).map(({ fields, objections: wrongValues }) => ({
        metadata: toMetadata(fields, frontmatter),
        body,
        objections: [...objections, ...wrongValues, ...caseObjections(fields)],
      }));
    });
}

/** Reads the text of a `tasks/WP*.md`. Unknown keys never refuse a file. */
export function parseWPMetadata(
  markdown: unknown,
): Result<WPMetadata & { readonly body: string }, Problem<WPFileCode>> {
  return readWPFile(markdown).andThen(({ metadata, body, objections: [objection] }) =>
    objection ? err(objection) : ok({ ...metadata, body }),
  );
}
