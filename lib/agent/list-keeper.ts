import { cookiesOf } from '@/lib/compile/openflow/cookie';
import { groupBy } from '@/lib/policy/group-by';
import { remembered } from '@/lib/policy/remembered';

import type { FlowSet } from './flow-set';
import type { BridgeTools, LiveFlow } from './switch/tools';

/** Among 50,000 entries, two may well have the same fingerprint. */
const byCookie = remembered(({ lines }: FlowSet) =>
  groupBy(lines, (line) => line.slice('cookie='.length, line.indexOf(','))),
);

/** Compares a bridge's address lists entry by entry, so that a changed entry is one change of a flow. */
export class ListKeeper {
  /** For each cookie's lines, how the switch printed them when they were found right. */
  private verified = new Map<string, string>();
  /** The flows that each list was last found right in. They stay the same objects until they are read again. */
  private foundIn = new Map<FlowSet, readonly LiveFlow[]>();

  constructor(private readonly tools: BridgeTools) {}

  /** For each list that differs, by its id, the commands that mend it. */
  async compare(
    lists: readonly FlowSet[],
    live: ReadonlyMap<number | undefined, LiveFlow[]>,
  ): Promise<Map<number, string[]>> {
    const flowsOf = ({ id }: FlowSet): LiveFlow[] => live.get(id) ?? [];
    const [patches, seen] = [new Map<number, string[]>(), new Map<string, string>()];
    if (lists.every((list) => areSame(flowsOf(list), this.foundIn.get(list)))) {
      if (lists.length === 0) [this.verified, this.foundIn] = [seen, new Map()];
      return patches;
    }
    const unverified = { lines: [] as string[], flows: [] as LiveFlow[] };
    for (const list of lists) {
      const held = groupBy(flowsOf(list), ({ cookie }) => cookie);
      const additions: string[] = [];
      for (const [cookie, lines] of byCookie(list)) {
        const flows = held.get(cookie);
        if (flows?.length !== lines.length) {
          additions.push(...lines.map(add));
          continue;
        }
        held.delete(cookie);
        const [key, printed] = [lines.join('\n'), flows.map(({ text }) => text).join('\n')];
        if (this.verified.get(key) !== printed) {
          unverified.lines.push(...lines);
          unverified.flows.push(...flows);
        }
        seen.set(key, printed);
      }
      const commands = [...held.keys()]
        .map((cookie) => `flow delete cookie=${cookie}/-1`)
        .concat(additions);
      if (commands.length > 0) patches.set(list.id, commands);
    }
    const altered = await this.tools.ownersOfMissing(unverified.lines, unverified.flows);
    for (const { id, lines } of lists.filter((list) => altered.has(list.id))) {
      patches.set(id, [`flow delete cookie=${cookiesOf(id)}`].concat(lines.map(add)));
    }
    this.verified = altered.size > 0 ? new Map() : seen;
    const right = lists.filter(({ id }) => !patches.has(id));
    this.foundIn = new Map(right.map((list) => [list, flowsOf(list)]));
    return patches;
  }
}

function areSame(flows: readonly LiveFlow[], others: readonly LiveFlow[] | undefined): boolean {
  return flows.length === others?.length && flows.every((flow, at) => flow === others[at]);
}

function add(line: string): string {
  return `flow add ${line}`;
}
