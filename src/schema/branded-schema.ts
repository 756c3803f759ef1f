import type { Result } from 'neverthrow';
import * as z from 'zod/mini';
import type { Unbranded } from './brand.js';

/** The shape of a zod object for `T`. With `satisfies`, the compiler compares the two key by key. */
export type ShapeOf<T> = { readonly [Key in keyof Unbranded<T>]-?: z.ZodMiniType<T[Key]> };

/**
 * A parser as a zod schema, which converts to JSON Schema and encodes. `input` describes what the
 * parser reads, and `output` what it gives. Both are built on first use.
 */
export function brandedSchema<T>(
  parse: (input: unknown) => Result<T, { readonly message: string }>,
  describe: () => { readonly input: z.ZodMiniType; readonly output: z.ZodMiniType },
): z.ZodMiniType<T> {
  return z.lazy(() => {
    const { input, output } = describe();
    return z.codec(input, output, {
      decode: (value, { issues }) =>
        parse(value).match(
          (parsed): unknown => parsed,
          ({ message }) => issues.push({ code: 'custom', message, input: value }),
        ),
      encode: (value) => value,
    });
  }) as z.ZodMiniType<T>;
}

/** For a branded string. */
export const textForms = () => ({ input: z.string(), output: z.string() });

/** Text that JSON Schema lists as one of these names. The parser behind it may read other spellings too. */
export function nameAmong(names: readonly string[]): z.ZodMiniType<string> {
  const schema = z.string();
  // Early zod 4 keeps metadata in a registry of its own, where it would not find this copy's.
  schema._zod.toJSONSchema = () => ({ type: 'string', enum: [...names] });
  return schema;
}

/** For an object whose parser also reads text, or fills in what is missing. */
export function objectForms(shape: z.core.$ZodShape) {
  return {
    input: z.union([z.looseObject(shape), z.looseObject({}), z.string()]),
    output: z.object(shape),
  };
}
