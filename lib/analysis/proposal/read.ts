import { presentEffects } from '@/lib/analysis/impact/present-effects';
import type { Read } from '@/lib/model/context';
import { type Analysis, defer, type Deferred, sizeOf } from '@/lib/model/deferred';
import { toEntry } from '@/lib/model/schemas/port-group-entries';
import { MOST_PROPOSED, type ShownProposal } from '@/lib/model/schemas/proposal';
import { describeRule, sentenceText } from '@/lib/policy/describe-rule';
import { admittedTraffic } from '@/lib/policy/evaluator';
import type { Filter } from '@/lib/policy/filter';
import { portGroupNameFor } from '@/lib/policy/findings/edits';
import { groupBy } from '@/lib/policy/group-by';
import { effectsOver } from '@/lib/policy/impact/effects-over';
import { formatRanges, type PortSet } from '@/lib/policy/port-set';
import { portProtocol } from '@/lib/policy/protocol';
import { type Rule, toFields } from '@/lib/policy/rule';
import { intersectTraffic } from '@/lib/policy/sets/traffic-set';
import { sumOf } from '@/lib/policy/sum-of';
import { TrafficJudge } from '@/lib/policy/traffic/judge';
import { propose } from '@/lib/policy/traffic/propose';
import { loadProposalSource, type ProposalSource, type RecordedNeed } from './load';

const LEFT_OUT_LISTED = 20;

export async function readProposal(
  read: Read,
  groupId: string,
  since?: Date,
): Promise<Deferred<ShownProposal>> {
  const source = await loadProposalSource(read, groupId, since);
  return defer(groupProposal, source, source.needs.length * 10 + sizeOf(source.filter));
}

export const groupProposal: Analysis<ProposalSource, ShownProposal> = {
  name: 'groupProposal',
  run: present,
};

function present(source: ProposalSource): ShownProposal {
  const { filter, needs } = source;
  const proposal = propose(source);
  const omitted = new Set(proposal.leftOut.map(({ need }) => need));
  const busiest = withTraffic(
    proposal.rules,
    needs.filter((need) => !omitted.has(need)),
    filter,
  ).slice(0, MOST_PROPOSED);

  const portGroups = new PortGroupChooser(source);
  const rules = busiest.map(({ rule, ...use }) => ({ rule: portGroups.named(rule), ...use }));
  const names = new Map([
    ...source.names,
    ...portGroups.created.map(({ name }) => [name, name] as const),
  ]);
  const proposed = { ...filter, rules: rules.map(({ rule }) => rule) };
  const beyond = (['ingress', 'egress'] as const).flatMap((direction) =>
    effectsOver(
      intersectTraffic(proposal.beyond[direction], admittedTraffic(proposed, direction)),
      proposed,
      { effect: 'opens', direction },
    ),
  );

  return {
    port_groups: portGroups.created,
    rules: rules.map(({ rule, ...use }) => ({
      fields: toFields(rule),
      text: sentenceText(describeRule(rule, names)),
      ...use,
    })),
    beyond: presentEffects(beyond, names, true).map(({ text }) => text),
    left_out: proposal.leftOut
      .slice(0, LEFT_OUT_LISTED)
      .map(({ need, reason }) => ({ reason, text: need.text })),
    left_out_count: proposal.leftOut.length,
    members: source.members,
    is_partial: source.isPartial || proposal.rules.length > rules.length,
  };
}

/** The busiest first. */
function withTraffic(
  rules: readonly Rule[],
  needs: readonly RecordedNeed[],
  filter: Filter,
): { rule: Rule; connections: number; interfaces: number }[] {
  const judge = new TrafficJudge({ ...filter, rules });
  const uses = needs.flatMap((need) => {
    const { rules: whole, partly } = judge.attribute(need);
    return [...whole, ...partly].map((rule) => ({ rule, need }));
  });
  const byRule = groupBy(uses, ({ rule }) => rule);
  return rules
    .map((rule) => {
      const own = byRule.get(rule)?.map(({ need }) => need) ?? [];
      return {
        rule,
        connections: sumOf(own, (need) => need.connections),
        interfaces: new Set(own.map((need) => need.interfaceId)).size,
      };
    })
    .sort((a, b) => b.connections - a.connections);
}

/** Gives each set of ports one port group: the project's own with just those, or a new one known by its name. */
class PortGroupChooser {
  readonly created: ShownProposal['port_groups'] = [];
  private readonly byPorts: Map<string, string>;
  private readonly taken: Set<string>;

  constructor(private readonly source: Pick<ProposalSource, 'portGroups' | 'groupName'>) {
    this.byPorts = new Map(
      source.portGroups.flatMap(({ id, ports }) => (ports ? [[formatRanges(ports), id]] : [])),
    );
    this.taken = new Set(source.portGroups.map(({ name }) => name));
  }

  named(rule: Rule): Rule {
    const { selector } = rule;
    if (selector.kind !== 'ports' || selector.ports.length === 1) return rule;
    const portGroupId =
      this.byPorts.get(formatRanges(selector.ports)) ?? this.create(rule, selector.ports);
    return { ...rule, selector: { ...selector, portGroupId } };
  }

  private create({ protocol, direction }: Rule, ports: PortSet): string {
    const stem = portGroupNameFor(
      { name: this.source.groupName },
      `${portProtocol(protocol)}-${direction}`,
    );
    let name = stem;
    for (let number = 2; this.taken.has(name); number++) name = `${stem}-${number}`;
    this.taken.add(name);
    this.byPorts.set(formatRanges(ports), name);
    this.created.push({ name, ports: ports.map(toEntry) });
    return name;
  }
}
