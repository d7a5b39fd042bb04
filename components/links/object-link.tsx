import { EthernetPort, Hash, Layers, MapPin, Network, Shield } from 'lucide-react';
import type { ReactNode } from 'react';

import { Link } from '@/components/ui/link';
import { nameOf } from '@/components/ui/text';

/** The kinds of object that have pages of their own. */
export const OBJECT_KINDS = {
  security_group: {
    label: 'Security group',
    plural: 'Security groups',
    path: '/security-groups',
    Icon: Shield,
  },
  port_group: { label: 'Port group', plural: 'Port groups', path: '/port-groups', Icon: Hash },
  address_group: {
    label: 'Address group',
    plural: 'Address groups',
    path: '/address-groups',
    Icon: MapPin,
  },
  interface: { label: 'Interface', plural: 'Interfaces', path: '/interfaces', Icon: EthernetPort },
  network: { label: 'Network', plural: 'Networks', path: '/networks', Icon: Network },
  operator_policy: {
    label: 'Operator policy',
    plural: 'Operator policies',
    path: '/operator-policies',
    Icon: Layers,
  },
} as const;

export type PageKind = keyof typeof OBJECT_KINDS;

export function hrefOf(kind: PageKind, id: string): string {
  return `${OBJECT_KINDS[kind].path}/${encodeURIComponent(id)}`;
}

export function ObjectLink({
  kind,
  id,
  name,
}: {
  kind: PageKind;
  id: string;
  name: string;
}): ReactNode {
  return (
    <Link href={hrefOf(kind, id)} className="link wrap-anywhere">
      {nameOf({ id, name })}
    </Link>
  );
}
