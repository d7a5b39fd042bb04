import { ownerOf } from '@/lib/compile/openflow/cookie';
import { quoted } from '@/lib/policy/parsed';

export interface LiveFlow {
  text: string;
  cookie: string;
  /** The id in the cookie, if the flow is ours. */
  owner: number | undefined;
}

/** What cannot be read proves nothing, so it must never pass for a switch that is in order. */
export class UnreadableFlowsError extends Error {
  override readonly name = 'UnreadableFlowsError';

  constructor(cause: string) {
    super(`The flows that ovs-ofctl printed cannot be read: ${cause}.`);
  }
}

const HEADING = /^OFPST_FLOW reply \(OF1\.\d\) \(xid=0x[\da-f]+\):( flags=\[more\])?$/;
const ACTIONS = /(?:^| )actions=(?=\S)/;

/** Reads the output of `ovs-ofctl dump-flows`. */
export function readDump(output: string): LiveFlow[] {
  return linesOf(output)
    .filter((line) => !HEADING.test(line))
    .map(readFlow);
}

/**
 * Reads the output of `ovs-ofctl diff-flows` between a switch and the flows `asked`, and gives the
 * owners of those that the switch lacks. `differs` is what its exit code said.
 */
export function readOwnersOfMissing(
  output: string,
  { differs, asked }: { differs: boolean; asked: readonly string[] },
): Set<number> {
  const lines = new Set(linesOf(output));
  if (differs !== lines.size > 0) throw new UnreadableFlowsError('its exit code disagrees');
  const cookies = new Set(asked.map(cookieIn));
  const owners = new Set<number>();
  for (const line of lines) {
    const { cookie, owner } = readFlow(line.slice(1));
    if (line.startsWith('-')) continue;
    if (!line.startsWith('+') || owner === undefined || !cookies.has(cookie)) {
      throw new UnreadableFlowsError(`${quoted(line)} is not one of the flows compared`);
    }
    // It also lists, under both signs, flows that differ only in a mask's unused bits.
    if (!lines.has(`-${line.slice(1)}`)) owners.add(owner);
  }
  return owners;
}

function linesOf(output: string): string[] {
  const lines = output.split('\n');
  if (lines.pop() !== '') throw new UnreadableFlowsError('the last line is cut short');
  return lines.filter((line) => line !== '');
}

function readFlow(line: string): LiveFlow {
  const [place = '', ...actions] = line.split(ACTIONS);
  if (actions.length !== 1 || /[^ -~]/.test(place)) {
    throw new UnreadableFlowsError(`${quoted(line)} is not one flow`);
  }
  // Not from the actions, where `learn` names the cookie of the flows that it will add.
  const cookie = cookieIn(place);
  return { text: line.trim(), cookie, owner: ownerOf(cookie) };
}

function cookieIn(text: string): string {
  return /(?:^|[ ,])cookie=(0x[\da-f]+)(?:[ ,]|$)/.exec(text)?.[1] ?? '0x0';
}
