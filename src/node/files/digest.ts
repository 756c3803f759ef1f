/** Gives a short text that differs whenever its input does. */
export type Digest = (text: string) => string;

/** `node:crypto` takes milliseconds to load, which a program that only reads a board should not pay. */
export async function loadDigest(): Promise<Digest> {
  const { createHash } = await import('node:crypto');
  return (text) => createHash('sha256').update(text).digest('base64');
}
