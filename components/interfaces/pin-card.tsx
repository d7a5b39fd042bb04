import type { ReactNode } from 'react';

import { Card } from '@/components/ui/card';
import { Property, PropertyList } from '@/components/ui/property-list';
import type { Interface } from '@/lib/model/schemas/interfaces';
import { countsAsGroupSource } from '@/lib/policy/group-source';
import { storedPrefix } from '@/lib/policy/prefix';

/** The addresses that the interface may send from. */
export function PinCard({ stored }: { stored: Interface }): ReactNode {
  const { mac_address: mac, fixed_ips: fixed, allowed_address_pairs: pairs } = stored;
  return (
    <Card title="Pin">
      <PropertyList>
        <Property label="MAC">
          <span className="font-mono">{mac}</span>
        </Property>
        <Property label="IP">
          {fixed.length === 0 && <span className="text-faint">None</span>}
          {fixed.map(({ ip_address }) => (
            <p key={ip_address} className="font-mono">
              {ip_address}
            </p>
          ))}
        </Property>
        {pairs.length > 0 && (
          <Property label="Pairs">
            {pairs.map(({ ip_address, mac_address }) => (
              <div key={`${ip_address} ${mac_address}`}>
                <p className="font-mono">{ip_address}</p>
                {mac_address !== mac && (
                  <p className="font-mono text-xs text-faint">with {mac_address}</p>
                )}
                {!countsAsGroupSource(storedPrefix(ip_address)) && (
                  <p className="text-xs text-warn">Too wide to count as a group source</p>
                )}
              </div>
            ))}
          </Property>
        )}
      </PropertyList>
      <PinEffect stored={stored} />
    </Card>
  );
}

function PinEffect({ stored }: { stored: Interface }): ReactNode {
  const hasAddress =
    stored.fixed_ips.length > 0 ||
    stored.allowed_address_pairs.some((pair) => pair.mac_address === stored.mac_address);
  if (stored.port_security_enabled && hasAddress) {
    const held = [...stored.fixed_ips, ...stored.allowed_address_pairs].map(
      ({ ip_address }) => storedPrefix(ip_address).family,
    );
    const lacking = ([4, 6] as const).find((family) => !held.includes(family));
    return (
      <p className="mt-3 text-xs text-faint">
        Packets from any other address are dropped.
        {lacking && ` With no IPv${lacking} address, no IPv${lacking} rule applies to it.`}
      </p>
    );
  }
  return (
    <p className="mt-3 text-xs text-warn">
      {stored.port_security_enabled
        ? 'With no address, the guest can use none. Only on a network without a subnet can it use any.'
        : 'Port security is off, so nothing is pinned: the guest can send from any address.'}
    </p>
  );
}
