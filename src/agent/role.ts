import { err, ok, type Result } from 'neverthrow';
import type * as z from 'zod/mini';
import type { Problem } from '../problem/problem.js';
import type { Brand } from '../schema/brand.js';
import { brandedSchema, textForms } from '../schema/branded-schema.js';

/** What an agent does: one of the eight known roles, or any other name, in lower case. */
export type Role = string & Brand<'Role'>;

/** The known roles. Any other name is a valid role too. */
export const Role = Object.freeze({
  Implementer: 'implementer' as Role,
  Reviewer: 'reviewer' as Role,
  Architect: 'architect' as Role,
  Designer: 'designer' as Role,
  Planner: 'planner' as Role,
  Researcher: 'researcher' as Role,
  Curator: 'curator' as Role,
  Manager: 'manager' as Role,
});

/** The eight known roles as a list. */
export const KNOWN_ROLES: readonly Role[] = Object.freeze(Object.values(Role));

/** Accepts any name that is not blank, and lower-cases it. */
export function parseRole(input: unknown): Result<Role, Problem<'role-empty'>> {
  return typeof input === 'string' && input.trim() !== ''
    ? ok(input.toLowerCase() as Role)
    : err({
        code: 'role-empty',
        message: 'A role is a name that is not empty, such as "reviewer".',
      });
}

/** {@link parseRole} as a zod schema. */
export const roleSchema: z.ZodMiniType<Role> = /* @__PURE__ */ brandedSchema(parseRole, textForms);
