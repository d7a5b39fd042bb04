import { type Filter, remoteAddresses } from '@/lib/policy/filter';
import type { Step } from '@/lib/policy/evaluator';
import { formatHostOrPrefix } from '@/lib/policy/prefix';
import { remembered } from '@/lib/policy/remembered';
import type { Direction, OperatorRule } from '@/lib/policy/rule';
import { type AddressSet, prefixesOf } from '@/lib/policy/sets/address-set';

import type { Acl } from '../acl';
import { addressGroupName, groupAddressesName, operatorSetName } from '../names';
import { type DesiredRow, type Element, type Fragment, fragment } from '../rows';
import { setOf } from './services';

/** The label of a Port_Group that holds operator ACLs. */
export const OPERATOR_SET_KEY = 'portcullis:operator_set';
/** The label of an ACL that gives an operator rule's verdict on first packets. */
export const OPERATOR_RULE_KEY = 'portcullis:operator_rule_id';

/** More prefixes than this get an Address_Set, so that a change to one rewrites no match. */
const MOST_LISTED = 32;

const ENDS = { ingress: ['to-lport', 'outport'], egress: ['from-lport', 'inport'] } as const;

const printed = remembered((set: AddressSet) => prefixesOf(set).map(formatHostOrPrefix));

const edgesText = remembered((set: AddressSet) => set.map((edge) => edge.toString(16)).join());

export interface SetContext {
  readonly uuid: string;
  readonly name: string;
  readonly addresses: Filter['addresses'];
  /** The same UUID for the same text, and another for every set. */
  uuidOf(text: string): string;
}

/** Gathers the ACLs of one Port_Group, and the address sets that they need. */
export class SetRows {
  private readonly rows: DesiredRow[] = [];
  private readonly elements: Element[] = [];
  private readonly derivedSets = new Map<AddressSet, string>();
  private readonly setsByEdges = new Map<string, AddressSet>();

  constructor(private readonly context: SetContext) {}

  /** `place` tells it from the set's other ACLs, and stays the same while the rule does. */
  addAcl(
    place: string,
    {
      direction,
      terms,
      ...columns
    }: Omit<Acl, 'direction' | 'match'> & { direction: Direction; terms: readonly string[] },
    labels: Record<string, string>,
  ): void {
    const [stage, port] = ENDS[direction];
    const match = [`${port} == @${this.context.name}`, ...terms].join(' && ');
    this.add(place, { ...columns, direction: stage, match }, labels);
  }

  /** It matches nothing. Being there makes OVN track connections, without which a deny would catch replies. */
  addTracking(): void {
    const columns = {
      direction: 'to-lport',
      priority: 1,
      match: '0',
      action: 'allow-related',
    } as const;
    this.add('tracking', columns, { 'portcullis:purpose': 'track-connections' });
  }

  /** The terms for a step's family and far end, in packets that go in `direction`. Only ever `==`: one `!=` can cost thousands of flows. */
  remoteTerms(place: string, { rule, addresses }: Step, direction: Direction): string[] {
    const { remote, family } = rule;
    const ip = `ip${family}`;
    const field = `${ip}.${direction === 'ingress' ? 'src' : 'dst'}`;
    if (addresses === remoteAddresses(remote, family, this.context.addresses)) {
      if (remote.kind === 'anywhere') return [ip];
      if (remote.kind === 'group')
        return [ip, `${field} == $${groupAddressesName(remote.id, family)}`];
      if (remote.kind === 'address-group')
        return [ip, `${field} == $${addressGroupName(remote.id, family)}`];
    }
    const shared = this.shared(addresses);
    const prefixes = printed(shared);
    const value =
      prefixes.length <= MOST_LISTED ? setOf(prefixes) : `$${this.derivedSet(place, shared)}`;
    return [ip, `${field} == ${value}`];
  }

  fragment(): Fragment {
    return fragment({ rows: this.rows, elements: this.elements });
  }

  private add(place: string, columns: Acl, labels: Record<string, string>): void {
    const [uuid, holder] = [this.context.uuidOf(place), this.context.uuid];
    this.rows.push({ table: 'ACL', uuid, columns, labels, needs: holder });
    this.elements.push({ row: holder, column: 'acls', value: uuid });
  }

  /** The same passes leave the same addresses of many rules, which then need one Address_Set. */
  private shared(addresses: AddressSet): AddressSet {
    const edges = edgesText(addresses);
    if (!this.setsByEdges.has(edges)) this.setsByEdges.set(edges, addresses);
    return this.setsByEdges.get(edges) as AddressSet;
  }

  private derivedSet(place: string, addresses: AddressSet): string {
    const known = this.derivedSets.get(addresses);
    if (known) return known;
    const uuid = this.context.uuidOf(`addresses of ${place}`);
    const name = operatorSetName(uuid);
    this.rows.push({
      table: 'Address_Set',
      uuid,
      columns: { name },
      labels: { [OPERATOR_SET_KEY]: this.context.uuid },
    });
    for (const value of printed(addresses))
      this.elements.push({ row: uuid, column: 'addresses', value });
    this.derivedSets.set(addresses, name);
    return name;
  }
}

/** Gives each step a name that stays the same while its rule does. */
export function withPlaces<Each extends Step>(
  steps: readonly Each[],
): [place: string, step: Each][] {
  const counts = new Map<OperatorRule, number>();
  return steps.map((step) => {
    const piece = counts.get(step.rule) ?? 0;
    counts.set(step.rule, piece + 1);
    return [`${step.rule.id} ${piece}`, step];
  });
}

export function purpose(name: string): Record<string, string> {
  return { 'portcullis:purpose': name };
}
