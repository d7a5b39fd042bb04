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

  constructor(private readonly tools: BridgeTools) {}

  /** For each list that differs, by its id, the commands that mend it. */
  async compare(
    lists: readonly FlowSet[],
    live: ReadonlyMap<number | undefined, LiveFlow[]>,
  ): Promise<Map<number, string[]>> {
    const [patches, seen] = [new Map<number, string[]>(), new Map<string, string>()];
    const unverified: string[] = [];
    for (const list of lists) {
      const held = groupBy(live.get(list.id) ?? [], ({ cookie }) => cookie);
      const additions: string[] = [];
      for (const [cookie, lines] of byCookie(list)) {
        const flows = held.get(cookie);
        if (flows?.length !== lines.length) {
          additions.push(...lines.map(add));
          continue;
        }
        held.delete(cookie);
        const [key, printed] = [lines.join('\n'), flows.map(({ text }) => text).join('\n')];
        if (this.verified.get(key) !== printed) unverified.push(...lines);
        seen.set(key, printed);
      }
      const commands = [...held.keys()]
        .map((cookie) => `flow delete cookie=${cookie}/-1`)
        .concat(additions);
      if (commands.length > 0) patches.set(list.id, commands);
    }
    const altered = await this.tools.ownersOfMissing(unverified);
    for (const { id, lines } of lists.filter((list) => altered.has(list.id))) {
      patches.set(id, [`flow delete cookie=${cookiesOf(id)}`].concat(lines.map(add)));
    }
    this.verified = altered.size > 0 ? new Map() : seen;
    return patches;
  }
}

function add(line: string): string {
  return `flow add ${line}`;
}
