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

/** The same object for all the guards that ask one rule set. */
export interface AskedRules {
  ruleSetId: number;
  listIds: readonly number[];
}

const compiled = new WeakMap<StoredRuleSet, { inputs: string; flows: FlowSet | null }>();

/** The flows of the rule sets and address lists that one bridge's guards ask. */
export class SharedFlows {
  private readonly sets = new Map<number, FlowSet>();
  private readonly used = new Map<string, AskedRules>();

  constructor(private readonly stored: StoredShared = { ruleSets: [], lists: [] }) {}

  get flowSets(): FlowSet[] {
    return [...this.sets.values()];
  }

  /** Throws if the rule set cannot be compiled. */
  use(name: string, isUntracked: boolean): AskedRules {
    const known = this.used.get(name);
    if (known) return known;
    const ruleSet = find(this.stored.ruleSets, name);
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
    const asked = { ruleSetId: ruleSet.id, listIds: lists.map(({ id }) => id) };
    this.used.set(name, asked);
    return asked;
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
