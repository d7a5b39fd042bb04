/** How long a rule can be given from the moment it is saved, as minutes and in words. */
export const LIFETIMES: ReadonlyMap<string, string> = new Map([
  ['15', '15 minutes'],
  ['60', '1 hour'],
  ['480', '8 hours'],
  ['1440', '1 day'],
  ['10080', '1 week'],
]);

/** Turns the form's `expiry` into `expires_at`. Only the empty choice means never. */
export function expiresAtOf(expiry: string, now: number): string | null {
  if (expiry === '') return null;
  return LIFETIMES.has(expiry) ? new Date(now + Number(expiry) * 60_000).toISOString() : expiry;
}
