import {
  ArrowDownUp,
  Cable,
  CircleUser,
  Fence,
  Fingerprint,
  Grid3x3,
  History,
  LayoutDashboard,
  ListChecks,
  type LucideIcon,
  Radar,
  Route,
  Server,
  Settings2,
  Split,
  Waypoints,
} from 'lucide-react';

import { type Actor, denialReason, type Permission } from '@/lib/auth/permissions';

import { CLUSTERS_PATH } from './balancer-links';
import { OBJECT_KINDS, type PageKind } from './object-link';

export interface Destination {
  label: string;
  href: string;
  Icon: LucideIcon;
  needs?: Permission;
}

export interface Section {
  title?: string;
  destinations: readonly Destination[];
}

function listOf(kind: PageKind): Destination {
  const { plural, path, Icon } = OBJECT_KINDS[kind];
  return { label: plural, href: path, Icon };
}

const SECTIONS: readonly Section[] = [
  {
    destinations: [
      { label: 'Overview', href: '/', Icon: LayoutDashboard },
      { label: 'Traffic', href: '/traffic', Icon: Waypoints },
      { label: 'Findings', href: '/findings', Icon: ListChecks },
      { label: 'Who can reach', href: '/search', Icon: Radar },
      { label: 'Reachability', href: '/reachability', Icon: Grid3x3 },
      { label: 'Explain', href: '/explain', Icon: Route },
      { label: 'Activity', href: '/activity', Icon: History },
    ],
  },
  {
    title: 'Policy',
    destinations: [
      listOf('security_group'),
      listOf('port_group'),
      listOf('address_group'),
      listOf('operator_policy'),
      { label: 'Guardrails', href: '/guardrails', Icon: Fence },
      { label: 'Import and export', href: '/import', Icon: ArrowDownUp },
    ],
  },
  {
    title: 'Infrastructure',
    destinations: [
      listOf('interface'),
      listOf('network'),
      { label: 'Load balancers', href: CLUSTERS_PATH, Icon: Split },
      { label: 'Hosts', href: '/hosts', Icon: Server, needs: 'hosts:manage' },
      { label: 'Adoption', href: '/adoption', Icon: Cable, needs: 'hosts:manage' },
      { label: 'PortSecurity', href: '/port-security', Icon: Fingerprint, needs: 'hosts:manage' },
    ],
  },
  {
    title: 'Settings',
    destinations: [
      { label: 'Admin', href: '/admin', Icon: Settings2, needs: 'identity:manage' },
      { label: 'Account', href: '/account', Icon: CircleUser },
    ],
  },
];

/** The sidebar's entry for a path within a project: `/networks` for `/networks/ID`. */
export function destinationOf(pathname: string): Destination | undefined {
  const section = `/${pathname.split('/')[1]}`;
  return SECTIONS.flatMap(({ destinations }) => destinations).find(({ href }) => href === section);
}

/** The pages that the sidebar and the palette offer. */
export function sectionsFor(actor: Actor): Section[] {
  return SECTIONS.map((section) => ({
    ...section,
    destinations: section.destinations.filter(({ needs }) => !needs || !denialReason(actor, needs)),
  }));
}
