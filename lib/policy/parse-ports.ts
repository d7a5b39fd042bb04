import { accepted, type Parsed, quoted, refused } from './parsed';
import { compareRanges, FIRST_PORT, formatRange, LAST_PORT, type PortRange } from './port-set';
import type { PortProtocol } from './protocol';
import { type NamedService, serviceNamed } from './service-names';

export interface TypedPorts {
  /** Sorted, without exact repeats, otherwise as typed: they may overlap. */
  readonly ranges: readonly PortRange[];
  /** The text asked for every port, by a word or by the full range. */
  readonly all: boolean;
  /** Set when the text names one, as in `53/udp`. The caller must honour it or refuse. */
  readonly protocol: PortProtocol | undefined;
  /** The names that were expanded, to be shown back. */
  readonly services: readonly NamedService[];
}

interface Entry {
  range: PortRange;
  protocol?: PortProtocol;
  service?: NamedService;
}

const MAX_LENGTH = 20_000;
const EVERY_PORT: PortRange = { min: FIRST_PORT, max: LAST_PORT };
const WORDS_FOR_ALL: ReadonlySet<string> = new Set(['*', 'all', 'any', '0-65535', '0:65535']);
const DASHES = /[\u2010-\u2015\u2212]/g;
const INVISIBLE = /[\u200b-\u200f\u2060\ufeff]/g;
const PROTOCOL_MARK = /^(?:(tcp|udp|sctp)[/:](.+)|(.+)\/(tcp|udp|sctp))$/;

/** Reads ports as people type and paste them: `80, 443 500–600; ssh`, `8000:8080`, `53/udp`. */
export function parsePorts(text: string): Parsed<TypedPorts> {
  if (text.length > MAX_LENGTH) {
    return refused(`The port list is longer than ${MAX_LENGTH} characters.`);
  }
  const entries: Entry[] = [];
  for (const token of tokenize(text)) {
    const entry = parseEntry(token);
    if (!entry.ok) return entry;
    entries.push(entry.value);
  }
  if (entries.length === 0) {
    return refused('Enter ports such as 80, 443, 500-600. For every port, type "all".');
  }

  const protocols = [...new Set(entries.flatMap((entry) => entry.protocol ?? []))];
  if (protocols.length > 1) {
    return refused(`This list mixes ${protocols.join(' and ')}. Make one rule for each protocol.`);
  }
  const distinct = new Map(entries.map(({ range }) => [formatRange(range), range]));
  return accepted({
    ranges: [...distinct.values()].sort(compareRanges),
    all: distinct.has(formatRange(EVERY_PORT)),
    protocol: protocols[0],
    services: [...new Set(entries.flatMap((entry) => entry.service ?? []))],
  });
}

function tokenize(text: string): string[] {
  return (
    text
      .replace(INVISIBLE, '')
      .replace(DASHES, '-')
      .replace(/[^\S\r\n]+/g, ' ')
      .toLowerCase()
      // Never across a line break: a pasted list of "- 80", "- 443" is not the range 80-443.
      .replace(/(\d) ?([-:]) ?(?=\d)/g, '$1$2')
      .split(/[\s,;]+/)
      .filter((token) => token !== '')
  );
}

function parseEntry(token: string): Parsed<Entry> {
  const mark = PROTOCOL_MARK.exec(token);
  const protocol = (mark?.[1] ?? mark?.[4]) as PortProtocol | undefined;
  const body = mark?.[2] ?? mark?.[3] ?? token;

  if (WORDS_FOR_ALL.has(body)) return accepted({ range: EVERY_PORT, protocol });
  const service = serviceNamed(body);
  if (service) {
    return accepted({ range: { min: service.port, max: service.port }, protocol, service });
  }
  const range = parseRange(body);
  return range.ok ? accepted({ range: range.value, protocol }) : range;
}

function parseRange(token: string): Parsed<PortRange> {
  if (token === '0' || token === '-1') {
    return refused(`${quoted(token)} is not a port. For every port, type "all".`);
  }
  const [, first, last = first] = /^(\d+)(?:[-:](\d+))?$/.exec(token) ?? [];
  if (first === undefined || last === undefined) {
    return refused(`${quoted(token)} is not a port, a range such as 500-600, or a service name.`);
  }
  // This also catches thousands separators: "30,000" must not become ports 30 and 0.
  if (/^0\d/.test(first) || /^0\d/.test(last)) {
    return refused(`${quoted(token)} has a leading zero. Write ports as plain numbers.`);
  }
  const [min, max] = [Number(first), Number(last)];
  if (Math.min(min, max) < FIRST_PORT || Math.max(min, max) > LAST_PORT) {
    return refused(`${quoted(token)} is out of range. Ports run from 1 to 65535.`);
  }
  if (min > max) return refused(`${quoted(token)} runs backwards. Did you mean ${max}-${min}?`);
  return accepted({ min, max });
}
