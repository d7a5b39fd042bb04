import { parsePorts } from '@/lib/policy/parse-ports';
import { accepted, type Parsed, refused } from '@/lib/policy/parsed';
import type { PortRange } from '@/lib/policy/port-set';

const PROTOCOL_MARK = /\b(?:tcp|udp|sctp)[/:]|\/(?:tcp|udp|sctp)\b/i;

/** Reads a port group's entries. Dropping the `udp` of `53/udp` would open 53 to TCP rules too. */
export function parseEntries(text: string): Parsed<readonly PortRange[]> {
  if (PROTOCOL_MARK.test(text)) {
    return refused(
      'A port group holds numbers only; each rule that uses it picks the protocol. Leave the protocol out, and make one group for each if their ports differ.',
    );
  }
  const parsed = parsePorts(text);
  return parsed.ok ? accepted(parsed.value.ranges) : parsed;
}

export function entriesOf(text: string): readonly PortRange[] {
  const parsed = parseEntries(text);
  return parsed.ok ? parsed.value : [];
}

export function problemWith(text: string): string | undefined {
  const parsed = parseEntries(text);
  return parsed.ok ? undefined : parsed.message;
}

/** Unlike a half-typed number, a protocol is worth pointing out before the form is sent. */
export function protocolProblem(text: string): string | undefined {
  return PROTOCOL_MARK.test(text) ? problemWith(text) : undefined;
}
