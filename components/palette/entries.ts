import { type LucideIcon, Plus, Radar } from 'lucide-react';

import { sectionsFor } from '@/components/links/destinations';
import { hrefOf, OBJECT_KINDS } from '@/components/links/object-link';
import { nameOf } from '@/components/ui/text';
import { type Actor, denialReason } from '@/lib/auth/permissions';
import { parsePorts } from '@/lib/policy/parse-ports';
import type { SearchHit } from '@/lib/views/search';

export interface Entry {
  heading: string;
  href: string;
  label: string;
  Icon: LucideIcon;
  detail?: string;
  isDetailMono?: boolean;
  projectName?: string | null;
}

/** The pages and forms whose names hold the text. */
export function commandsFor(actor: Actor, text: string): Entry[] {
  const pages = sectionsFor(actor).flatMap(({ destinations }) =>
    destinations.map((page) => ({ ...page, heading: 'Go to' })),
  );
  const mayCreate = (kind: string): boolean =>
    !denialReason(actor, kind === 'operator_policy' ? 'policies:manage' : 'policy:write');
  const forms = Object.entries(OBJECT_KINDS)
    .filter(([kind]) => mayCreate(kind))
    .map(([, { label, path }]) => ({
      heading: 'Create',
      href: `${path}?panel=new`,
      label: `New ${label.toLowerCase()}`,
      Icon: Plus,
    }));
  return [...pages, ...forms].filter(({ label }) =>
    label.toLowerCase().includes(text.toLowerCase()),
  );
}

/** Offered when the text reads as ports. */
export function questionsFor(text: string): Entry[] {
  if (!parsePorts(text).ok) return [];
  const href = `/search?${new URLSearchParams({ ports: text })}`;
  return [{ heading: 'Ask', href, label: `Who can reach ${text}?`, Icon: Radar }];
}

export function entryOf(hit: SearchHit): Entry {
  const { plural, Icon } = OBJECT_KINDS[hit.kind];
  return {
    heading: plural,
    href: hrefOf(hit.kind, hit.id),
    label: nameOf(hit),
    Icon,
    detail: hit.detail,
    isDetailMono: hit.kind !== 'security_group' && hit.kind !== 'operator_policy',
    projectName: hit.project_name,
  };
}
