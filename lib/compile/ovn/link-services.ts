import { formatHostOrPrefix } from '@/lib/policy/prefix';
import { type DhcpServers, DHCPV6_SERVERS, LINK_LOCAL } from '@/lib/policy/dhcp';

import { type Acl, PRIORITY } from './acl';
import { adoptedSetName, denySetName, guardSetName, numberedUuid } from './names';
import { type DesiredRow, type Element, type Fragment, fragment } from './rows';

/** An installation's numbered rows below this are the default allow's. */
const FIRST_NUMBER = 0x100;

const REQUEST = 'udp.src == 68 && udp.dst == 67';
const REPLY = 'udp.src == 67 && udp.dst == 68';
const REPLY_V6 = 'udp.src == 547 && udp.dst == 546';
const FRAGMENT = 'udp && ip.is_frag';
/** All but the multicast groups that are routed, on which no DHCP client listens. */
const CLIENTS_V4 = '{0.0.0.0/1, 128.0.0.0/2, 192.0.0.0/3, 224.0.0.0/24, 240.0.0.0/4}';
const CLIENTS_V6 = '{2000::/3, fc00::/7, ff02::/16}';

type Acls = Record<string, Acl>;

/** The Port_Group of the filtered interfaces that may be neither a DHCP server nor a router. */
export function guardSetUuid(installationId: string): string {
  return numberedUuid(installationId, FIRST_NUMBER);
}

/** The Port_Group of the adopted ports, whose DHCP server may be anywhere. */
export function adoptedSetUuid(installationId: string): string {
  return numberedUuid(installationId, FIRST_NUMBER + 0x20);
}

/** A guest may always be a DHCP client, and with no exemption never a server or a router. */
export function compileLinkServices(installationId: string): Fragment {
  const [guard, adopted] = [guardSetUuid(installationId), adoptedSetUuid(installationId)];
  const [guardName, adoptedName] = [guardSetName(installationId), adoptedSetName(installationId)];
  const filtered = `@${denySetName(installationId)}`;
  const group = (uuid: string, name: string): DesiredRow => {
    return { table: 'Port_Group', uuid, columns: { name }, labels: {} };
  };
  const parts = [
    aclsIn(guard, installationId, FIRST_NUMBER + 1, guardAcls(`inport == @${guardName}`)),
    aclsIn(adopted, installationId, FIRST_NUMBER + 0x21, {
      'allow-dhcp-renewals': admit('from-lport', `inport == @${adoptedName} && ip4 && ${REQUEST}`),
      'allow-dhcp-replies': admit('to-lport', `outport == @${adoptedName} && ip4 && ${REPLY}`),
    }),
    aclsIn(installationId, installationId, FIRST_NUMBER + 0x40, {
      'allow-dhcpv6-requests': admit(
        'from-lport',
        `inport == ${filtered} && ip6.dst == ${formatHostOrPrefix(DHCPV6_SERVERS)} && udp.src == 546 && udp.dst == 547`,
      ),
      'allow-dhcpv6-replies': admit(
        'to-lport',
        `outport == ${filtered} && ip6.src == ${formatHostOrPrefix(LINK_LOCAL)} && ${REPLY_V6}`,
      ),
    }),
  ];
  return fragment({
    rows: [group(guard, guardName), group(adopted, adoptedName), ...parts.flatMap((at) => at.rows)],
    elements: parts.flatMap(({ elements }) => elements),
  });
}

/** These name no port, so they hold for the network's whole switch. */
export function compileLeases(networkId: string, { own, foreign }: DhcpServers): Fragment {
  const setOf = (prefixes: typeof own): string =>
    `{${prefixes.map(formatHostOrPrefix).sort().join(', ')}}`;
  const servers = [...own, ...foreign];
  return aclsIn(networkId, networkId, 0, {
    ...(servers.length > 0 && {
      'allow-dhcp-renewals': admit('from-lport', `ip4.dst == ${setOf(servers)} && ${REQUEST}`),
    }),
    // OVN admits its own replies by itself.
    ...(foreign.length > 0 && {
      'allow-dhcp-replies': admit('to-lport', `ip4.src == ${setOf(foreign)} && ${REPLY}`),
    }),
  });
}

function guardAcls(sender: string): Acls {
  const drop = (match: string): Acl => ({
    direction: 'from-lport',
    priority: PRIORITY.guard,
    match: `${sender} && ${match}`,
    action: 'drop',
  });
  return {
    'deny-dhcp-replies': drop(`ip4 && ${REPLY}`),
    // Never reached, but it keeps a reply from conntrack, which would pass it above every ACL.
    'untrack-dhcp-replies': {
      ...drop(`ip4 && ${REPLY}`),
      priority: PRIORITY.guard - 1,
      action: 'allow-stateless',
    },
    'deny-dhcpv6-replies': drop(`ip6 && ${REPLY_V6}`),
    // OVN passes a well-formed advertisement above every ACL. The chassis's agent drops those.
    'deny-router-messages': drop('icmp6 && icmp6.type == {134, 137}'),
    // A fragment shows no ports, and OVN never reassembles multicast.
    'deny-flooded-fragments': drop(`eth.mcast && ${FRAGMENT} && ip4.dst == ${CLIENTS_V4}`),
    'deny-flooded-fragments-v6': drop(`eth.mcast && ${FRAGMENT} && ip6.dst == ${CLIENTS_V6}`),
    'deny-link-local-fragments': drop(
      `${FRAGMENT} && ip6.dst == ${formatHostOrPrefix(LINK_LOCAL)}`,
    ),
  };
}

/** Stateless, so that it starts no connection whose replies would pass. */
function admit(direction: Acl['direction'], match: string): Acl {
  return { direction, priority: PRIORITY.housekeeping, match, action: 'allow-stateless' };
}

export function aclsIn(holder: string, ownerId: string, firstNumber: number, acls: Acls): Fragment {
  const rows = Object.entries(acls).map(([purpose, columns], index): DesiredRow => ({
    table: 'ACL',
    uuid: numberedUuid(ownerId, firstNumber + index),
    columns,
    labels: { 'portcullis:purpose': purpose },
    needs: holder,
  }));
  const elements = rows.map(({ uuid }): Element => ({ row: holder, column: 'acls', value: uuid }));
  return fragment({ rows, elements });
}
