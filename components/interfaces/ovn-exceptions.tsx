import type { ReactNode } from 'react';

import { Card } from '@/components/ui/card';

const EXCEPTIONS = [
  [
    'Always pass',
    "ARP, neighbour discovery, router advertisements, DHCP requests and OVN's own DHCP replies.",
  ],
  ['Not stopped', "Another guest's DHCP replies pass wherever a rule admits that guest."],
  ['Dropped', 'Fragmented UDP does not match a rule with ports. It needs a rule for all ports.'],
];

const ON_AN_AGENT = [
  [
    'Always pass',
    "ARP, neighbour discovery and DHCP requests, and the network's DHCP replies and router advertisements.",
  ],
  [
    'Not stopped',
    'DHCP replies and router advertisements from an unguarded port on the same bridge.',
  ],
  ['Dropped', "This guest's own DHCP replies, router advertisements and redirects."],
];

const ON_A_HOST = ON_AN_AGENT.map(([effect, traffic]) => [
  effect,
  effect === 'Always pass' ? `${traffic} Requests to the host's metadata service.` : traffic,
]);

const ON_A_RACK_SWITCH = ON_AN_AGENT.map(([effect, traffic]) => [
  effect,
  effect === 'Dropped' ? `Every IP fragment. ${traffic}` : traffic,
]);

export function OvnExceptions({
  isOnAgent,
  isOnRack,
}: {
  isOnAgent: boolean;
  isOnRack: boolean;
}): ReactNode {
  const [agent, exceptions] = isOnRack
    ? ['the rack switch', ON_A_RACK_SWITCH]
    : ['its host', ON_A_HOST];
  return (
    <Card
      title="Whatever the rules say"
      description={`What ${isOnAgent ? agent : 'OVN'} does by itself`}
    >
      <dl className="grid gap-x-6 gap-y-3 md:grid-cols-3">
        {(isOnAgent ? exceptions : EXCEPTIONS).map(([effect, traffic]) => (
          <div key={effect}>
            <dt className="font-medium">{effect}</dt>
            <dd className="mt-0.5 text-xs text-muted">{traffic}</dd>
          </div>
        ))}
      </dl>
    </Card>
  );
}
