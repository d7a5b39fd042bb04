import { cookieFor } from '@/lib/compile/openflow/cookie';
import { printFlows } from '@/lib/compile/openflow/flow';
import { listFlow, ruleSetFlows } from '@/lib/compile/openflow/operator/rule-set';
import { withoutConntrack } from '@/lib/compile/openflow/untracked';
import { listsNamedBy } from '@/lib/formats/operator-protocol';
import { remembered } from '@/lib/policy/remembered';

import { type FlowSet, flowSet } from './flow-set';
import type { StoredShared } from './state/schema';

type StoredRuleSet = StoredShared['ruleSets'][number];
type StoredList = StoredShared['lists'][number];

const compiled = new WeakMap<StoredRuleSet, { inputs: string; flows: FlowSet | null }>();

/** The flows of the rule sets and address lists that one bridge's guards ask. */
export class SharedFlows {
  private readonly sets = new Map<number, FlowSet>();

  constructor(private readonly stored: StoredShared = { ruleSets: [], lists: [] }) {}

  get flowSets(): FlowSet[] {
    return [...this.sets.values()];
  }

  /** Gives the rule set's id, or throws if it cannot be compiled. */
  use(name: string, isUntracked: boolean): number {
    const ruleSet = find(this.stored.ruleSets, name);
    if (this.sets.has(ruleSet.id)) return ruleSet.id;
    const lists = listsNamedBy(ruleSet).map((each) => find(this.stored.lists, each));
    const inputs = [isUntracked, ...lists.map(({ id }) => id)].join();
    if (compiled.get(ruleSet)?.inputs !== inputs) {
      const flows = ruleSetFlows(ruleSet, (list) => find(lists, list).id);
      compiled.set(ruleSet, {
        inputs,
        flows: flowSet(ruleSet.id, isUntracked ? withoutConntrack(flows) : flows),
      });
    }
    for (const set of [...lists.map(flowsOfList), compiled.get(ruleSet)?.flows]) {
      if (set?.lines.length) this.sets.set(set.id, set);
    }
    return ruleSet.id;
  }
}

function find<Item extends { name: string }>(items: readonly Item[], name: string): Item {
  const item = items.find((each) => each.name === name);
  if (!item) throw new Error('some of its operator rules are missing');
  return item;
}

/** By a list's id, the lines of its last version. Printing takes most of the time that a change does. */
const printed = new Map<number, Map<string, string>>();

const flowsOfList = remembered(({ id, prefixes }: StoredList): FlowSet => {
  const [known, byEntry] = [printed.get(id), new Map<string, string>()];
  for (const entry of prefixes) byEntry.set(entry, known?.get(entry) ?? lineOf(id, entry));
  printed.set(id, byEntry);
  return { id, cookie: cookieFor(id, []), lines: [...new Set(byEntry.values())], isList: true };
});

function lineOf(id: number, entry: string): string {
  const flow = printFlows([listFlow(id, entry)]);
  return `cookie=${cookieFor(id, flow)},${flow.join()}`;
}
