import { err, ok, type Result } from 'neverthrow';
import * as z from 'zod/mini';
import type { InputCode } from '../format/limits.js';
import { parseYamlMapping, renderYaml } from '../format/yaml.js';
import { renderJsonLine } from '../log/render-json.js';
import type { EventLog } from '../log/rows.js';
import type { MissionIdentity } from '../mission/identity.js';
import type { Problem } from '../problem/problem.js';
import { referencedArtifacts } from '../review/log-pointers.js';
import { parseFields } from '../schema/fields.js';
import { once } from '../schema/once.js';
import type { Instant } from '../time/instant.js';

export const RECORD_FILE = 'retrospective.yaml';

/** Who creates a retrospective record. */
export interface RecordAuthor {
  readonly kind: 'human' | 'agent' | 'runtime';
  readonly id: string;
}

const GENERATOR = 'worklanes';
const PROVENANCE = 'synthesize_fabricate';
const FINDINGS = 'ran_no_findings';

const schemas = /* @__PURE__ */ once(() => {
  const findings = z.optional(z.nullable(z.array(z.unknown())));
  const shared = {
    schema_version: z.literal('1'),
    helped: findings,
    not_helpful: findings,
    gaps: findings,
    proposals: findings,
  };
  return {
    flat: z.object({ ...shared, mission_id: z.string(), findings_status: z.string() }),
    nested: z.object({
      ...shared,
      mission: z.object({ mission_id: z.string() }),
      status: z.string(),
    }),
    author: z.object({ kind: z.enum(['human', 'agent', 'runtime']), id: z.string() }),
  };
});

/**
 * Checks that text is a record in the older or the newer format. Its findings are not interpreted.
 */
export function checkRecord(
  text: string,
): Result<unknown, Problem<'record-malformed' | InputCode>> {
  return parseYamlMapping(text, { syntax: 'record-malformed' }).andThen((record) =>
    parseFields('mission' in record ? schemas().nested : schemas().flat, record, {
      invalid: 'record-malformed',
    }),
  );
}

/** The smallest record that Spec Kitty accepts, and the row that announces it. */
export function planRecord(
  mission: MissionIdentity,
  facts: {
    readonly author: RecordAuthor;
    readonly now: Instant;
    readonly eventId: string;
    readonly path: string;
  },
): Result<{ record: string; row: string }, Problem<'invalid-request'>> {
  const author = parseFields(schemas().author, facts.author, { invalid: 'invalid-request' });
  if (author.isErr()) return err(author.error);
  const shared = {
    schema_version: 1,
    mission_id: mission.id,
    mission_slug: mission.slug,
    policy_source: {},
    findings_status: FINDINGS,
    generator_version: GENERATOR,
  };
  const record = renderYaml({
    ...shared,
    mission_number: mission.number,
    friendly_name: mission.friendlyName ?? '',
    mission_type: mission.type ?? '',
    target_branch: mission.targetBranch ?? '',
    created_at: facts.now,
    created_by: author.value,
    provenance: {
      kind: PROVENANCE,
      invoked_at: facts.now,
      policy_resolved_from: {},
      command: 'createRetrospective',
    },
    helped: [],
    not_helpful: [],
    gaps: [],
    proposals: [],
    evidence_refs: [],
    provenance_history: [],
  });
  const row = renderJsonLine({
    ...shared,
    type: 'RetrospectiveCaptured',
    event_id: facts.eventId,
    at: facts.now,
    actor: { ...author.value, display: null },
    wp_id: null,
    force: false,
    execution_mode: 'main',
    lamport: 1,
    provenance_kind: PROVENANCE,
    record_path: facts.path,
    proposal_count: 0,
    evidence_ref_count: 0,
  });
  return ok({ record, row });
}

/** The review files that a log points to, and the record if this library announced one there. */
export function filesNamedIn(log: { readonly text: string; readonly rows: EventLog }): string[] {
  const hasRecord = log.text.includes(`"generator_version": "${GENERATOR}"`);
  return [...referencedArtifacts(log.rows), ...(hasRecord ? [RECORD_FILE] : [])];
}
