const UNITS = [
  ['d', 86_400_000],
  ['h', 3_600_000],
  ['min', 60_000],
] as const;

/** Stands for a figure that the log cannot support. */
export const UNKNOWN = '–';

export function duration(ms: number | null): string {
  if (ms === null) return UNKNOWN;
  const [unit, size] = UNITS.find(([, least]) => ms >= least) ?? ['s', 1000];
  const amount = ms / size;
  return `${Number(amount.toFixed(amount < 10 ? 1 : 0))} ${unit}`;
}

export const percent = (share: number | null) =>
  share === null ? UNKNOWN : `${Math.round(share * 100)}%`;

export const day = (time: string | number) =>
  new Date(time).toLocaleDateString(undefined, { dateStyle: 'medium' });

export const moment = (time: string | number) =>
  `${day(time)}, ${new Date(time).toLocaleTimeString(undefined, { timeStyle: 'short', hourCycle: 'h23' })}`;
