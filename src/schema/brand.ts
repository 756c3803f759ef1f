/**
 * Marks a type whose values only this library makes. It exists only for the compiler. A getter of a
 * class is dropped by a spread, so `{ ...value, changed }` loses the brand; and unlike a symbol, it
 * is the same in the ESM and CommonJS builds.
 */
export declare class Brand<Name extends string> {
  get __brand(): Name;
}

/** The data of a branded object, before it has been vouched for. */
export type Unbranded<T> = Omit<T, '__brand'>;
