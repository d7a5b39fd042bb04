const MINUTE = 60_000;
const DAY = 24 * 60 * MINUTE;
const UNITS = [
  ['year', 365 * DAY],
  ['month', 30 * DAY],
  ['day', DAY],
  ['hour', 60 * MINUTE],
  ['minute', MINUTE],
] as const;

const format = new Intl.RelativeTimeFormat('en');

/** As in "3 minutes ago" or "in 2 days". */
export function relativeTime(date: Date, now: number): string {
  const distance = date.getTime() - now;
  const unit = UNITS.find(([, length]) => Math.abs(distance) >= length);
  return unit ? format.format(Math.trunc(distance / unit[1]), unit[0]) : 'just now';
}
