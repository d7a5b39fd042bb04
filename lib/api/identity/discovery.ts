import { z } from 'zod';

import type { Call, PublicCall, Route } from '@/lib/api/route';
import { DEFAULT_DOMAIN } from '@/lib/identity/schemas';
import { ServiceError } from '@/lib/model/errors';

import { linksTo, listOf, listReply, NAME_QUERY, named, selfLink } from './wire';

const tag = 'Identity: discovery';
const REGION = 'RegionOne';

export const serviceReply = named.extend({
  type: z.string(),
  endpoints: z.array(
    z.object({
      id: z.string(),
      interface: z.string(),
      region: z.string(),
      region_id: z.string(),
      url: z.string(),
    }),
  ),
});

const domainReply = named.extend({
  description: z.string(),
  enabled: z.boolean(),
  links: selfLink,
});

/** Clients add /v2.0 to the network address themselves. */
export function catalog({ origin }: PublicCall): z.output<typeof serviceReply>[] {
  const services = [
    { type: 'identity', name: 'keystone', url: `${origin}/v3` },
    { type: 'network', name: 'neutron', url: origin },
  ];
  return services.map(({ type, name, url }) => ({
    id: type,
    type,
    name,
    endpoints: ['public', 'internal', 'admin'].map((audience) => ({
      id: `${type}-${audience}`,
      interface: audience,
      region: REGION,
      region_id: REGION,
      url,
    })),
  }));
}

function defaultDomain(call: PublicCall): z.output<typeof domainReply> {
  const links = linksTo(call, `domains/${DEFAULT_DOMAIN.id}`);
  return { ...DEFAULT_DOMAIN, description: 'The only domain', enabled: true, links };
}

export const discoveryRoutes: Route[] = [
  {
    method: 'GET',
    path: '/v3',
    tag,
    summary: 'Show the version of the identity API',
    status: 200,
    isPublic: true,
    reply: z.object({
      version: z.object({
        id: z.string(),
        status: z.string(),
        updated: z.string(),
        links: z.array(z.object({ rel: z.string(), href: z.string() })),
        'media-types': z.array(z.object({ base: z.string(), type: z.string() })),
      }),
    }),
    handle: ({ origin }) => ({
      version: {
        id: 'v3.14',
        status: 'stable',
        updated: '2020-04-07T00:00:00Z',
        links: [{ rel: 'self', href: `${origin}/v3/` }],
        'media-types': [
          { base: 'application/json', type: 'application/vnd.openstack.identity-v3+json' },
        ],
      },
    }),
  },
  {
    method: 'GET',
    path: '/v3/auth/catalog',
    tag,
    summary: 'List the services and their addresses',
    status: 200,
    reply: listOf('catalog', serviceReply),
    handle: (call) => listReply(call, 'catalog', catalog(call)),
  },
  {
    method: 'GET',
    path: '/v3/domains',
    tag,
    summary: 'List the domains, of which there is one',
    status: 200,
    query: NAME_QUERY,
    reply: listOf('domains', domainReply),
    handle(call: Call): object {
      const name = call.query.get('name') ?? DEFAULT_DOMAIN.name;
      const matches = name.toLowerCase() === DEFAULT_DOMAIN.name.toLowerCase();
      return listReply(call, 'domains', matches ? [defaultDomain(call)] : []);
    },
  },
  {
    method: 'GET',
    path: '/v3/domains/:id',
    tag,
    summary: 'Show the domain `default`',
    status: 200,
    reply: z.object({ domain: domainReply }),
    handle(call: Call): object {
      if (call.param('id') === DEFAULT_DOMAIN.id) return { domain: defaultDomain(call) };
      throw new ServiceError('HTTPNotFound', 'The only domain has the id "default".');
    },
  },
];
