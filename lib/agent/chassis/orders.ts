import {
  type ChassisOrders,
  type ChassisPort,
  readList,
  readTraffic,
  type SentOperatorRule,
} from '@/lib/formats/chassis-protocol';
import type { RuledBlock } from '@/lib/policy/evaluator';
import { ALL_TRAFFIC } from '@/lib/policy/filter';
import { storedPrefix } from '@/lib/policy/prefix';
import type { Direction } from '@/lib/policy/rule';
import type { AddressSet } from '@/lib/policy/sets/address-set';

import type { AdmittedTraffic, PortPolicy } from '../conntrack/forbidden';

export interface OrderedPort extends ChassisPort {
  judgedBy: PortPolicy | undefined;
}

export interface Orders {
  generation: number;
  ports: ReadonlyMap<string, OrderedPort>;
  /** All that the ports name, which the next orders may leave out. */
  policies: ReadonlyMap<string, AdmittedTraffic>;
  operatorPolicies: ReadonlyMap<string, readonly SentOperatorRule[]>;
  lists: ReadonlyMap<string, AddressSet>;
}

/** Fills in the policies and lists that the server left out, since the previous orders named them. */
export function readOrders(sent: ChassisOrders, previous: Orders | undefined): Orders {
  const policies = new Named(sent.policies, previous?.policies, ({ ingress, egress }) => ({
    ingress: readTraffic(ingress),
    egress: readTraffic(egress),
  }));
  const operatorPolicies = new Named(
    sent.operatorPolicies,
    previous?.operatorPolicies,
    (rules): readonly SentOperatorRule[] => rules,
  );
  const lists = new Named(sent.lists, previous?.lists, readList);

  const blocksOf = (digests: readonly string[], direction: Direction): RuledBlock[] =>
    digests
      .flatMap((digest) => operatorPolicies.get(digest))
      .filter((rule) => rule.direction === direction)
      .map(({ action, addresses, services }) => ({
        action,
        addresses: typeof addresses === 'string' ? lists.get(addresses) : addresses.map(BigInt),
        services,
      }));
  const combinations = new Map<string, AdmittedTraffic['above']>();
  const admittedOn = (port: ChassisPort): AdmittedTraffic | undefined => {
    const ofGroups = port.policy === null ? undefined : policies.get(port.policy);
    const digests = port.operatorPolicies;
    if (!digests) return ofGroups;
    const above = combinations.get(digests.join()) ?? {
      ingress: blocksOf(digests, 'ingress'),
      egress: blocksOf(digests, 'egress'),
    };
    combinations.set(digests.join(), above);
    return { ingress: ALL_TRAFFIC, egress: ALL_TRAFFIC, ...ofGroups, above };
  };

  const ports = sent.ports.map((port): [string, OrderedPort] => {
    const admitted = admittedOn(port);
    const judgedBy = admitted && { admitted, addresses: port.addresses.map(storedPrefix) };
    return [port.name, { ...port, judgedBy }];
  });
  return {
    generation: sent.generation,
    ports: new Map(ports),
    policies: policies.used,
    operatorPolicies: operatorPolicies.used,
    lists: lists.used,
  };
}

/** What these orders bring or the previous ones held, read when a port first names it. */
class Named<Sent, Value> {
  readonly used = new Map<string, Value>();

  constructor(
    private readonly sent: Record<string, Sent> | undefined,
    private readonly held: ReadonlyMap<string, Value> | undefined,
    private readonly read: (sent: Sent, held?: Value) => Value,
  ) {}

  get(key: string): Value {
    const [sent, held] = [this.sent?.[key], this.held?.get(key)];
    const value = this.used.get(key) ?? (sent ? this.read(sent, held) : held);
    if (!value)
      throw new Error(`The server named a policy or a list that it had not sent: ${key}.`);
    this.used.set(key, value);
    return value;
  }
}
