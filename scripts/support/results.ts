import type { Result } from 'neverthrow';

/** The value of a result that must be a success. */
export function must<T>(result: Result<T, { readonly code: string; readonly message: string }>): T {
  if (result.isErr()) throw new Error(`${result.error.code}: ${result.error.message}`);
  return result.value;
}

/** `ok`, or the error's code. */
export function codeOf(result: Result<unknown, { readonly code: string }>): string {
  return result.isOk() ? 'ok' : result.error.code;
}
