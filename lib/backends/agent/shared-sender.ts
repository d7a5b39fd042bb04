import type { SharedChanges } from '@/lib/formats/operator-protocol';

import type { SentRules } from './directed';

/** Remembers which operator rules and lists one stream has carried. */
export class SharedSender {
  private ruleSets = new Map<string, SentRules['ruleSet']>();
  private lists = new Map<string, SentRules['lists'][number]>();

  /** What the agent lacks to hold just these, if anything. It then counts as sent. */
  changesTo(wanted: ReadonlySet<SentRules>): SharedChanges | undefined {
    const [formerSets, formerLists] = [this.ruleSets, this.lists];
    this.ruleSets = new Map([...wanted].map(({ ruleSet }) => [ruleSet.name, ruleSet]));
    this.lists = new Map(
      [...wanted].flatMap(({ lists }) => lists).map((list) => [list.name, list]),
    );

    const ruleSets = [...this.ruleSets.values()].flatMap(({ version, ...ruleSet }) =>
      formerSets.get(ruleSet.name)?.version === version ? [] : ruleSet,
    );
    const lists = [...this.lists.values()].flatMap(({ name, version, prefixes }) => {
      const former = formerLists.get(name);
      if (former?.version === version) return [];
      const before = former?.prefixes ?? [];
      return { name, added: lacking(prefixes, before), removed: lacking(before, prefixes) };
    });
    const unused = [...formerSets.keys(), ...formerLists.keys()].filter(
      (name) => !this.ruleSets.has(name) && !this.lists.has(name),
    );
    return ruleSets.length + lists.length + unused.length > 0
      ? { ruleSets, lists, unused }
      : undefined;
  }
}

/** Those that `other` lacks. Both are sorted. */
function lacking(entries: readonly string[], other: readonly string[]): string[] {
  let at = 0;
  return entries.filter((entry) => {
    while (at < other.length && (other[at] as string) < entry) at++;
    return other[at] !== entry;
  });
}
