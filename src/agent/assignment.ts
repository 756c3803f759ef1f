import { err, ok, type Result } from 'neverthrow';
import * as z from 'zod/mini';
import { quote, type Problem } from '../problem/problem.js';
import type { Brand } from '../schema/brand.js';
import { brandedSchema, type ShapeOf } from '../schema/branded-schema.js';
import { nonEmptyText, parseFields } from '../schema/fields.js';
import { isMapping, type Mapping } from '../schema/mapping.js';
import { once } from '../schema/once.js';

/** Who is to do a work package. Get one from {@link resolveAgent} or {@link parseAgentAssignment}. */
export interface AgentAssignment extends Brand<'AgentAssignment'> {
  /** Never empty. */
  readonly tool: string;
  /** Never empty. */
  readonly model: string;
  readonly profileId: string | null;
  /** Text as written, which may be prose. Pass it to `parseRole` to get a `Role`. */
  readonly role: string | null;
}

/** The fields that {@link resolveAgent} reads. A `WPMetadata` will do, and so will raw frontmatter. */
export interface AgentFields {
  /** A tool, `tool:model:profile:role`, a mapping, an assignment, or nothing. */
  readonly agent?: unknown;
  readonly model?: string | null | undefined;
  readonly agentProfile?: string | null | undefined;
  /** The file's own spelling of `agentProfile`. */
  readonly agent_profile?: string | null | undefined;
  readonly role?: string | null | undefined;
}

/** Why there is no assignment. */
export type AgentCode = 'agent-tool-empty' | 'agent-invalid';

const assignmentFields = /* @__PURE__ */ once(() =>
  z.object({
    tool: nonEmptyText(),
    model: nonEmptyText(),
    profileId: z.nullish(z.string()),
    role: z.nullish(z.string()),
  }),
);

/** Reads `{ tool, model, profileId?, role? }`, or a string as {@link resolveAgent} does. */
export function parseAgentAssignment(input: unknown): Result<AgentAssignment, Problem<AgentCode>> {
  if (typeof input === 'string' && input !== '') return resolveAgent({ agent: input });
  return parseFields(assignmentFields(), input, { invalid: 'agent-invalid' }).map(
    ({ tool, model, profileId = null, role = null }) =>
      ({ tool, model, profileId, role }) as AgentAssignment,
  );
}

/** {@link parseAgentAssignment} as a zod schema. */
export const agentAssignmentSchema: z.ZodMiniType<AgentAssignment> = /* @__PURE__ */ brandedSchema(
  parseAgentAssignment,
  () => {
    const [name, optional] = [nonEmptyText(), z.nullable(z.string())];
    const shape = {
      tool: name,
      model: name,
      profileId: optional,
      role: optional,
    } satisfies ShapeOf<AgentAssignment>;
    return { input: z.union([assignmentFields(), z.string()]), output: z.object(shape) };
  },
);

/** The tool of an assignment whose file names none. */
export const UNKNOWN_TOOL = 'unknown';

function textOf(value: unknown): string | undefined {
  const text = typeof value === 'number' ? String(value) : value;
  return typeof text === 'string' && text !== '' ? text : undefined;
}

function fill(
  given: Mapping,
  fields: AgentFields,
  defaults: { profileId?: string; role?: string } = {},
) {
  return {
    tool: textOf(given.tool) ?? UNKNOWN_TOOL,
    model: textOf(given.model) ?? textOf(fields.model) ?? 'unknown-model',
    profileId:
      textOf(given.profile_id ?? given.profileId) ??
      textOf(fields.agentProfile ?? fields.agent_profile) ??
      defaults.profileId ??
      null,
    role: textOf(given.role) ?? textOf(fields.role) ?? defaults.role ?? null,
  } as AgentAssignment;
}

/**
 * The agent that a work package's file asks for. Each part comes from `agent`, else from `model`,
 * `agentProfile` or `role`, else from a default. The agent that ran is in the log instead.
 */
export function resolveAgent(metadata: AgentFields): Result<AgentAssignment, Problem<AgentCode>> {
  if (!isMapping(metadata))
    return err({ code: 'agent-invalid', message: "Pass a work package's metadata." });
  const { agent } = metadata;
  if (isMapping(agent)) {
    const filled = ok(fill(agent, metadata));
    return 'profileId' in agent ? parseAgentAssignment(agent).orElse(() => filled) : filled;
  }
  if (typeof agent !== 'string') return ok(fill({}, metadata));
  if (!agent.includes(':')) return ok(fill({ tool: agent }, metadata));
  const [tool, model, profileId, role] = agent.split(':', 4);
  if (!tool) {
    return err({
      code: 'agent-tool-empty',
      field: 'agent',
      message: `The agent ${quote(agent)} names no tool. Put one before the first ":".`,
    });
  }
  const defaults = { profileId: `${tool}-default`, role: 'implementer' };
  return ok(fill({ tool, model, profileId, role }, metadata, defaults));
}

/** A model with a colon in its name shifts the parts after it, and the last ones are dropped. */
export function agentDiagnostics(agent: unknown): Problem<'agent-extra-parts'>[] {
  if (typeof agent !== 'string' || agent.split(':', 5).length < 5) return [];
  return [
    {
      code: 'agent-extra-parts',
      field: 'agent',
      message: `The agent ${quote(agent)} has more than tool:model:profile:role. If the model has a ":", write a mapping of tool, model, profile_id and role.`,
    },
  ];
}
