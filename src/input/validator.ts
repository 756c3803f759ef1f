import * as z from 'zod/mini';
import { isMapping } from './json.js';

type Check = (value: unknown) => boolean;

/** Compiling a schema costs about as much as using it this many times uncompiled. */
const COMPILE_AFTER = 300;

/** Gives the schema, and its compiled form once that pays. Where `eval` is forbidden there is none. */
function compiledWhenHot<Schema extends z.core.$ZodType>(build: () => Schema): () => Schema {
  let schema: Schema | undefined;
  let uses = 0;
  return () => {
    schema ??= build();
    if (uses < COMPILE_AFTER && ++uses === COMPILE_AFTER) schema = z.compile(schema);
    return schema;
  };
}

/** The schema inside `z.nullish` or `z.nullable`, if it is one of those. */
function nullableOf(schema: z.core.$ZodType): z.core.$ZodType | undefined {
  const inner = schema instanceof z.ZodMiniOptional ? schema.def.innerType : schema;
  return inner instanceof z.ZodMiniNullable ? inner.def.innerType : undefined;
}

/**
 * Asks zod about the keys that an object sets, and no others. Zod itself visits every key that a
 * schema knows, and the rows of a log set few of them.
 */
export function sparseCheck({ shape }: { shape: z.core.$ZodShape }): Check {
  const fields = new Map(
    Object.entries(shape).map(([key, field]) => {
      const nullable = nullableOf(field);
      return [key, { isRequired: !nullable, check: validatorFor(nullable ?? field) }];
    }),
  );
  const required = [...fields.values()].filter(({ isRequired }) => isRequired).length;
  return (value) => {
    if (!isMapping(value)) return false;
    let missing = required;
    for (const key in value) {
      const field = fields.get(key);
      const child = value[key];
      if (field?.isRequired) missing--;
      else if (!field || child === null) continue;
      if (!field.check(child)) return false;
    }
    return missing === 0;
  };
}

/** Says whether parsed JSON fits a schema, and builds nothing. Optional keys must allow null. */
export function validatorFor<Schema extends z.core.$ZodType>(
  schema: Schema,
): (value: unknown) => value is z.output<Schema> {
  const isPlainObject =
    schema instanceof z.ZodMiniObject && !schema.def.catchall && !schema.def.checks;
  const uncompiled = isPlainObject ? sparseCheck(schema) : undefined;
  const best = compiledWhenHot(() => schema);
  return (value): value is z.output<Schema> => {
    const current = best();
    return uncompiled && current === schema ? uncompiled(value) : z.validate(current, value);
  };
}
