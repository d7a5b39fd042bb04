import { parsePorts, type TypedPorts } from '@/lib/policy/parse-ports';
import { quoted } from '@/lib/policy/parsed';
import { LAST_PORT } from '@/lib/policy/port-set';
import type { Action, Direction } from '@/lib/policy/rule';
import { serviceOn } from '@/lib/policy/service-names';

import { skip } from './builder';

const MONTH = '(?:jan|feb|fév|m[aä]r|apr|avr|ma[iy]|ju[inl]|aug|ao[uû]|sep|o[ck]t|nov|d[eé][cz])';
const DATE = new RegExp(
  `^(?:\\d{1,4}([-/.])\\d{1,2}\\1\\d{1,4}|\\d{1,2}/\\d{1,4}$|\\d{1,2}[-. ]+${MONTH}|${MONTH}\\p{L}*[-. ]+\\d)`,
  'iu',
);
const TIME = /^\d+:\d\d(:\d\d( ?[ap]m)?| ?[ap]m)$/i;
/** A spreadsheet reads 1-10 as a day of this year, and may save its number: these are 2023 to 2031. */
const DATE_SERIALS = { min: 45_000, max: 48_000 };
const OTHER_HTTP = 8080;
const AS_TEXT = 'Format the column as text and type the ports again.';

export function isAnyWord(text: string): boolean {
  return /^(any|all|anywhere|\*)$/i.test(text);
}

export function directionNamed(text: string): Direction | undefined {
  if (/^(ingress|inbound|incoming|in)$/i.test(text)) return 'ingress';
  return /^(egress|outbound|outgoing|out)$/i.test(text) ? 'egress' : undefined;
}

export function actionNamed(text: string): Action | undefined {
  if (/^(allow(ed)?|accept(ed)?|permit(ted)?)$/i.test(text)) return 'allow';
  if (/^(deny|denied|drop(ped)?|reject(ed)?|block(ed)?|discard)$/i.test(text)) return 'deny';
  return /^pass$/i.test(text) ? 'pass' : undefined;
}

export function readDirection(text: string): Direction {
  return (
    directionNamed(text) ??
    skip(`The direction is ${text ? quoted(text) : 'missing'}. Write ingress or egress.`)
  );
}

/** A whole number may have come back from a spreadsheet or from pandas as `22.0`. */
export function withoutDecimals(text: string): string {
  return text.replace(/^(-?\d+)[.,]00?$/, '$1');
}

/** Reads a cell of ports, unless a spreadsheet may have changed its meaning. */
export function readPortsCell(cell: string): TypedPorts {
  const text = withoutDecimals(cell);
  const damage = describeDamage(text);
  if (damage) skip(`${quoted(text)} ${damage}`);
  const parsed = parsePorts(text);
  return parsed.ok ? parsed.value : skip(parsed.message);
}

/** Whether a cell that holds only this port is refused. Written as a range, it is not. */
export function mayBeDamaged(port: number): boolean {
  return looksLikeJoinedPorts(port) || looksLikeDate(port);
}

function looksLikeDate(port: number): boolean {
  return port >= DATE_SERIALS.min && port <= DATE_SERIALS.max && !serviceOn(port);
}

/** Whether a port, such as 22443, is also two well-known ports that have lost their comma. */
function looksLikeJoinedPorts(port: number): boolean {
  const [first, second] = [Math.floor(port / 1000), port % 1000];
  return second >= 100 && !!serviceOn(first) && !!serviceOn(second);
}

function describeDamage(text: string): string | undefined {
  if (DATE.test(text)) return `looks like a range that a spreadsheet made a date. ${AS_TEXT}`;
  if (TIME.test(text)) return `looks like a range that a spreadsheet made a time. ${AS_TEXT}`;

  const number = /^\d+$/.test(text) ? Number(text) : 0;
  if (number > LAST_PORT || /^\d+[.,]\d+(e\+?\d+)$|^\d+\.\d+$/i.test(text)) {
    return `is not a port. A spreadsheet may have made one number of a list such as 80,443. ${AS_TEXT}`;
  }
  if (looksLikeJoinedPorts(number)) {
    const list = `${text.slice(0, -3)}, ${text.slice(-3)}`;
    return `may be a list that a spreadsheet made one number. Write "${list}", or ${text}-${text} for the one port.`;
  }
  if (looksLikeDate(number)) {
    return `may be a range that a spreadsheet made a date's number. Write the range again as text, or ${text}-${text} for the one port.`;
  }
  const [, thousands, rest] = /^([1-9]\d?)[, '’](\d{3})$/.exec(text) ?? [];
  if (thousands && Number(thousands + rest) <= LAST_PORT) {
    return `may be one port or two. Write ${thousands}${rest}, or "${thousands}, ${rest}".`;
  }
  // Where the comma is the decimal mark, 22,80 is a number and loses its last zero.
  const decimals = Number(/^\d+,(\d+)$/.exec(text)?.[1]);
  if (serviceOn(decimals * 10) || decimals * 10 === OTHER_HTTP) {
    return `may be ${text}0, which a spreadsheet made one number. Put a space after the comma.`;
  }
  return undefined;
}

/** A time without a zone is refused: a guess could leave the rule open for hours longer. */
export function readExpiry(text: string): Date | null {
  if (text === '') return null;
  const time = new Date(text);
  const hasZone = /^\d{4}-\d\d-\d\d[T ]\d\d:\d\d(:\d\d(\.\d+)?)?(Z|[+-]\d\d:\d\d)$/.test(text);
  if (hasZone && time.getUTCFullYear() <= 9999) return time;
  return skip(
    `The expiry ${quoted(text)} is not a time with its zone, as 2031-05-17T09:30:00Z is.`,
  );
}
