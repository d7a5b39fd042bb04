import { z } from 'zod';

import { ServiceError } from '@/lib/model/errors';
import { quoted } from '@/lib/policy/parsed';

import type { Route } from '../route';
import type { Resource } from './resource';

const DESCRIPTION_BY_ALIAS = {
  'address-group': 'Named sets of IP prefixes',
  agent: 'The drivers on each host, and whether they are alive',
  'allowed-address-pairs': 'Further addresses that an interface may send from',
  binding: 'Interfaces are bound to hosts',
  'filter-validation': 'Unknown filters are refused',
  'ip-substring-filtering': 'Filter interfaces by part of an address',
  logging: 'Logs select the traffic that is exported',
  'net-mtu': 'Networks have an MTU',
  'net-mtu-writable': "A network's MTU can be set",
  pagination: 'Lists can be read in pages',
  'port-group': 'Named sets of ports and port ranges',
  'port-security': 'Filtering can be turned off for an interface',
  'port-security-groups-filtering': 'Filter interfaces by security group',
  'project-id': 'project_id stands beside tenant_id',
  provider: 'Networks can stand for physical ones',
  quota_details: 'Quotas with their usage',
  quotas: 'Limits for each project',
  'rbac-address-group': 'Address groups can be shared',
  'rbac-policies': 'Objects can be shared between projects',
  'rbac-port-group': 'Port groups can be shared',
  'rbac-security-groups': 'Security groups can be shared',
  'revision-if-match': 'If-Match guards updates and deletes',
  'security-group': 'Security groups and their rules',
  'security-groups-normalized-cidr': 'Rules show their prefix without host bits',
  'security-groups-port-group': 'Rules can take their ports from a port group',
  'security-groups-remote-address-group': 'Rules can name an address group',
  'security-groups-shared-filtering': 'Filter security groups by shared',
  sorting: 'Lists can be sorted',
  'standard-attr-description': 'Objects have a description',
  'standard-attr-revisions': 'Objects have a revision number',
  'standard-attr-tag': 'Objects have tags',
  'standard-attr-timestamp': 'Objects have times of creation and update',
  'stateful-security-group': 'Security groups can be stateless',
  'tag-creation': 'Tags can be given on create',
  'vlan-transparent': "Networks can carry their guests' VLAN tags",
};

const selfLinks = z.array(z.object({ rel: z.literal('self'), href: z.string() }));

const extension = z.object({
  alias: z.string(),
  name: z.string(),
  description: z.string(),
  updated: z.string(),
  links: z.array(z.unknown()),
});

const EXTENSIONS: z.infer<typeof extension>[] = Object.entries(DESCRIPTION_BY_ALIAS).map(
  ([alias, description]) => ({
    alias,
    name: alias,
    description,
    updated: '2026-12-25T00:00:00Z',
    links: [],
  }),
);

export function discoveryRoutes(resources: readonly Resource[]): Route[] {
  const common = { method: 'GET', tag: 'Discovery', status: 200 } as const;
  return [
    {
      ...common,
      path: '/',
      summary: 'List the API versions; a browser gets the panel instead',
      isPublic: true,
      handle: ({ origin }) => ({
        versions: [
          { id: 'v2.0', status: 'CURRENT', links: [{ rel: 'self', href: `${origin}/v2.0/` }] },
        ],
      }),
    },
    {
      ...common,
      path: '/v2.0',
      summary: 'List the collections',
      reply: z.object({
        resources: z.array(
          z.object({ name: z.string(), collection: z.string(), links: selfLinks }),
        ),
      }),
      handle: ({ origin }) => ({
        resources: resources.map(({ name, plural }) => ({
          name,
          collection: plural,
          links: [{ rel: 'self', href: `${origin}/v2.0/${plural.replaceAll('_', '-')}` }],
        })),
      }),
    },
    {
      ...common,
      path: '/v2.0/extensions',
      summary: 'List the extensions',
      reply: z.object({ extensions: z.array(extension) }),
      handle: () => ({ extensions: EXTENSIONS }),
    },
    {
      ...common,
      path: '/v2.0/extensions/:alias',
      summary: 'Show an extension',
      reply: z.object({ extension }),
      handle({ param }) {
        const found = EXTENSIONS.find(({ alias }) => alias === param('alias'));
        if (found) return { extension: found };
        throw new ServiceError('HTTPNotFound', `There is no extension ${quoted(param('alias'))}.`);
      },
    },
  ];
}
