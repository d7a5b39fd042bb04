import { groupSources } from '@/lib/policy/group-source';
import { isShutBy, type Quarantine } from '@/lib/policy/operator/policy';
import {
  type Address,
  formatAddress,
  formatHostOrPrefix,
  networkOf,
  type Prefix,
} from '@/lib/policy/prefix';

import { ANY_OPERATOR_POLICY, objectKey } from '../object-key';
import { addressElement } from './groups';
import { guardSetUuid } from './link-services';
import { tagGuardUuid } from './nested-tags';
import { everyPortUuid } from './policed-port';
import { type DesiredRow, type Element, type Fragment, fragment } from './rows';
import { monitorSetUuid, slotUuid } from './watch';

export interface InterfaceModel {
  id: string;
  projectId: string;
  networkId: string;
  mac: string;
  enabled: boolean;
  portSecurity: boolean;
  /** Off, it may be a DHCP server or a router. */
  isGuarded: boolean;
  /** Neither its groups nor the default deny hold. */
  isMonitored?: boolean;
  /** Its groups are. */
  isStateless?: boolean;
  quarantine?: Quarantine;
  /** See `compileWatchSlots`. */
  slot?: number;
  addresses: readonly Address[];
  /** Whether its network has a subnet, and so addresses that a guest could take from others. */
  isAddressManaged: boolean;
  pairs: readonly { mac: string; prefix: Prefix }[];
  groupIds: readonly string[];
  /** The subnet whose DHCP options it is given. */
  dhcpSubnetId: string | null;
  /** The one chassis that may claim it, or empty for any. */
  chassis: string;
  vlanTransparent: boolean;
}

/** The switch port and its place in the default deny come from one fragment, so neither is ever alone. */
export function compileInterface(model: InterfaceModel, installationId: string): Fragment {
  const { id, projectId, networkId, groupIds, portSecurity, quarantine } = model;
  const own = [model.mac, ...model.addresses.map(formatAddress)].join(' ');
  const pairMacs = new Set(model.pairs.map(({ mac }) => mac).filter((mac) => mac !== model.mac));
  const port: DesiredRow = {
    table: 'Logical_Switch_Port',
    uuid: id,
    columns: {
      name: id,
      type: '',
      // Frames for a pair's other MAC must be delivered too. "unknown" asks for all strays.
      addresses: portSecurity ? [own, ...pairMacs] : [own, 'unknown'],
      port_security: portSecurity ? pinOf(model) : [],
      enabled: model.enabled && !isShutBy(quarantine),
      dhcpv4_options: model.dhcpSubnetId,
      options: model.chassis ? { 'requested-chassis': model.chassis } : {},
      tag_request: null,
    },
    labels: { 'portcullis:interface_id': id },
    needs: installationId,
  };

  // In quarantine it is under the default deny and in no group, so its connections are cut as for any such change.
  const isMonitored = model.isMonitored && !quarantine;
  const isFiltered = !!quarantine || (portSecurity && !isMonitored);
  const holders = [networkId, everyPortUuid(installationId)];
  if (isFiltered) holders.push(installationId, slotUuid(installationId, model.slot ?? 0));
  if (isFiltered && !quarantine) holders.push(...groupIds);
  if (portSecurity && isMonitored) holders.push(monitorSetUuid(installationId));
  if (portSecurity && model.isGuarded) holders.push(guardSetUuid(installationId));
  const tagGuards = model.vlanTransparent ? [tagGuardUuid(networkId)] : [];
  if (portSecurity) holders.push(...tagGuards);
  return fragment({
    rows: [port],
    elements: [
      ...holders.map((row): Element => ({ row, column: 'ports', value: id })),
      ...sourceElements(model),
    ],
    within: [
      objectKey('network', networkId),
      ...groupIds.map((groupId) => objectKey('security_group', groupId)),
      ANY_OPERATOR_POLICY,
    ],
    policed: {
      uuid: id,
      projectId,
      groupIds,
      quarantine,
      isOpen: !isFiltered,
      isStateless: isFiltered && !!model.isStateless,
      ...(portSecurity && isMonitored && !!model.slot && { isWatchedOpen: true }),
      alsoIn: portSecurity ? [] : tagGuards,
    },
    ...(isMonitored && { isMonitored: true }),
  });
}

/** An interface that is enforced elsewhere has no switch port, but rules still admit it by its groups. */
export function compileInterfaceElsewhere(model: InterfaceModel): Fragment {
  return fragment({ elements: sourceElements(model), isElsewhere: true });
}

function sourceElements({ addresses, pairs, groupIds, quarantine }: InterfaceModel): Element[] {
  if (quarantine) return [];
  const sources = groupSources(
    addresses,
    pairs.map(({ prefix }) => prefix),
  );
  return groupIds.flatMap((groupId) => sources.map((prefix) => addressElement(groupId, prefix)));
}

/** One entry for each MAC, followed by the addresses that it may use. */
function pinOf({ mac, addresses, pairs, isAddressManaged }: InterfaceModel): string[] {
  const byMac = new Map([[mac, new Set(addresses.map(formatAddress))]]);
  for (const pair of pairs) {
    const allowed = byMac.get(pair.mac) ?? new Set();
    // OVN reads a prefix with host bits as that one host, so they are cleared.
    byMac.set(pair.mac, allowed.add(formatHostOrPrefix(networkOf(pair.prefix))));
  }
  // OVN lets a MAC that has no address use any.
  if (isAddressManaged && byMac.get(mac)?.size === 0) byMac.set(mac, new Set(['0.0.0.0']));
  return [...byMac].map(([entryMac, allowed]) => [entryMac, ...allowed].join(' '));
}
