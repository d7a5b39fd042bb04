import type { DhcpServers } from '../dhcp';
import { concealedCases } from '../evaluator';
import { type Filter, widened } from '../filter';
import type { Quarantine } from '../operator/policy';
import { type Address, type Family, isHost, networkOf, type Prefix } from '../prefix';

/** All that decides the fate of a packet at one interface. */
export interface Endpoint extends Filter {
  /** False when the admin state of the interface, or of its network, is down. */
  readonly enabled: boolean;
  /** Its rules are then the `operatorRules`. */
  readonly quarantine?: Quarantine & { readonly reason?: string };
  /** Some or all of its traffic meets no switch, which matters to what an operator has ordered. */
  readonly canPassBySwitch?: boolean;
  readonly stateful: boolean;
  /** Its groups drop nothing. */
  readonly isMonitored?: boolean;
  /** The groups that hold more than their `addresses`, which the reader may not learn. */
  readonly concealed?: ReadonlySet<string>;
  readonly mac: string;
  /** An agent's flows guard it, whose exceptions to the rules are not OVN's. */
  readonly isOnAgent?: boolean;
  /** An operator lets it be a DHCP server or a router. */
  readonly isExempt?: boolean;
  /** On OVN: an agent on its chassis drops the router advertisements that no ACL can. */
  readonly hasChassisAgent?: boolean;
  readonly dhcpServers?: DhcpServers;
  /** Its network has no subnet, so a MAC with no address may use any. */
  readonly isAddressFree?: boolean;
  /** Its fixed addresses, then its address pairs. */
  readonly pin: readonly { readonly mac: string; readonly prefix: Prefix }[];
}

/** The endpoint as it is known, and then as it would be if concealed groups held the far end. */
export function casesOf(endpoint: Endpoint): Endpoint[] {
  const { operatorRules = [], concealed = [], addresses } = endpoint;
  return concealedCases(operatorRules, [...concealed]).map((ids) =>
    ids.length === 0 ? endpoint : { ...endpoint, addresses: widened(addresses, ids) },
  );
}

export interface LocalEnd {
  readonly mac: string;
  readonly address: Address;
}

/** The address that stands for the interface in a family: the first that it has. */
export function localEnd({ pin }: Endpoint, family: Family): LocalEnd | undefined {
  const entry = pin.find(({ prefix }) => prefix.family === family);
  if (!entry) return undefined;
  const { mac, prefix } = entry;
  const value = isHost(prefix) ? prefix.value : networkOf(prefix).value + 1n;
  return { mac, address: { family, value } };
}

export function mayUseFamily(endpoint: Endpoint, family: Family): boolean {
  const hasAddress = endpoint.pin.some(({ mac }) => mac === endpoint.mac);
  const isPinned = endpoint.portSecurity && (hasAddress || !endpoint.isAddressFree);
  return !isPinned || localEnd(endpoint, family) !== undefined;
}
