import type { ReactNode } from 'react';

import { Card } from '@/components/ui/card';
import { Notice } from '@/components/ui/notice';
import type { InterfacePlace } from '@/lib/views/hosts';

type Props = Omit<InterfacePlace, 'host'> & { isGuarded: boolean };

const PASSING =
  "ARP, neighbour discovery and DHCP requests, and the network's DHCP replies and router advertisements.";
const FROM_OTHERS =
  'DHCP replies and router advertisements from a neighbour that is exempt or not filtered.';
const OWN = "This guest's own DHCP replies, router advertisements and redirects.";
const OWN_WITHOUT_AGENT = "This guest's own DHCP replies and redirects.";
const FRAGMENTS_ON_OVN =
  'Fragmented UDP does not match a rule with ports. It needs a rule for all ports.';

function exceptionsOf({ isOnAgent, isOnRack, chassisAgent, isGuarded }: Props): string[][] {
  const own = isOnAgent || chassisAgent === 'live' ? OWN : OWN_WITHOUT_AGENT;
  const fragments = isOnRack ? 'Every IP fragment.' : isOnAgent ? '' : FRAGMENTS_ON_OVN;
  const metadata = isOnAgent && !isOnRack ? " Requests to the host's metadata service." : '';
  return [
    ['Always pass', PASSING + metadata],
    ['Not stopped', FROM_OTHERS],
    ['Dropped', `${isGuarded ? own : ''} ${fragments}`.trim()],
  ].filter(([, traffic]) => traffic);
}

export function OvnExceptions(props: Props): ReactNode {
  const { isOnAgent, isOnRack, chassisAgent, isGuarded } = props;
  const doer = isOnRack ? 'the rack switch' : isOnAgent ? 'its host' : 'OVN';
  const description =
    chassisAgent === 'live' && !isOnAgent
      ? "What OVN and its chassis's agent do by themselves"
      : `What ${doer} does by itself`;
  return (
    <Card title="Whatever the rules say" description={description}>
      <dl className="grid gap-x-6 gap-y-3 md:grid-cols-3">
        {exceptionsOf(props).map(([effect, traffic]) => (
          <div key={effect}>
            <dt className="font-medium">{effect}</dt>
            <dd className="mt-0.5 text-xs text-muted">{traffic}</dd>
          </div>
        ))}
      </dl>
      {!isOnAgent && chassisAgent !== 'live' && isGuarded && (
        <div className="mt-4">
          <Notice
            tone="warn"
            title={
              chassisAgent === 'silent'
                ? "Its chassis's agent is not at work"
                : 'It is on no chassis with an agent'
            }
          >
            OVN alone cannot stop this guest&apos;s router advertisements, nor always a unicast DHCP
            reply that it sends in fragments. An operator can run the agent on its chassis.
          </Notice>
        </div>
      )}
    </Card>
  );
}
