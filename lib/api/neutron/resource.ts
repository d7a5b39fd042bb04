import { z } from 'zod';

import type { Read, Target, Write } from '@/lib/model/context';
import { fieldError } from '@/lib/model/errors';
import { checkLimit } from '@/lib/model/validate';
import { eachItem } from '@/lib/resources/common/bulk';
import type { Listing, ListQuery, Page } from '@/lib/resources/common/listing';
import type { TaggableKind } from '@/lib/resources/tags';

import type { Call, Route } from '../route';
import { links, pageLinks, pickFields } from './reply';
import { hasKey, LIST_PARAMETERS, listQueryOf, targetOf, unwrap } from './request';
import { tagRoutes } from './tags';

interface Identified {
  id: string;
}

type Change = (write: Write, target: Target, input: unknown) => Promise<Identified>;

/** One of Neutron's collections, and the services behind it. */
export interface Resource {
  /** The envelope's key for one and for many: `port_group`, `port_groups`. */
  name: string;
  plural: string;
  /** Under `/v2.0`, where it is not named after the plural. */
  path?: string;
  /** What the API reference calls them. */
  title: string;
  schemas: { create: z.ZodType; update: z.ZodType; output: z.ZodType };
  listing: Listing;
  taggedAs?: TaggableKind;
  list(read: Read, query: ListQuery): Promise<Identified[]>;
  get(read: Read, id: string): Promise<Identified>;
  create(write: Write, input: unknown): Promise<Identified>;
  /** A quicker way than one by one, where there is one. */
  createMany?(write: Write, inputs: unknown[]): Promise<Identified[]>;
  update: Change;
  remove(write: Write, target: Target): Promise<void>;
  /** `PUT …/:id/<action>`, whose body has no envelope. */
  actions?: Record<string, { summary: string; body: z.ZodType; run: Change }>;
  /** What takes the place of the above for one call. `inputs` are the objects in its body. */
  overridesFor?(call: Call, inputs: readonly unknown[]): Overrides;
}

export interface Overrides extends Partial<
  Pick<Resource, 'list' | 'get' | 'create' | 'createMany' | 'update' | 'remove'>
> {
  /** In place of `list`, where the server may page by itself. */
  listPage?(read: Read, query: ListQuery): Promise<Page<Identified>>;
  /** The object that holds the tags of the one that the caller sees. */
  storedId?(read: Read, id: string): Promise<string>;
}

function servicesFor(resource: Resource, call: Call, inputs: unknown[] = []): Resource & Overrides {
  return { ...resource, ...resource.overridesFor?.(call, inputs) };
}

export function pathOf({ path, plural }: Resource): string {
  return `/v2.0/${path ?? plural.replaceAll('_', '-')}`;
}

export function resourceRoutes(resource: Resource): Route[] {
  const { name, plural, schemas, title: tag } = resource;
  const path = pathOf(resource);
  const one = (schema: z.ZodType): z.ZodType => z.object({ [name]: schema });
  const many = (schema: z.ZodType): z.ZodType => z.object({ [plural]: z.array(schema) });
  const reply = one(schemas.output);
  const filters = Object.keys(resource.listing.filters).map((key) => [key, 'A filter']);
  const change = async (call: Call, run: Change, input: unknown): Promise<object> => ({
    [name]: await call.runtime.write(call.actor, (write) => run(write, targetOf(call), input)),
  });

  return [
    {
      method: 'GET',
      path,
      tag,
      summary: 'List',
      status: 200,
      query: { ...Object.fromEntries(filters), ...LIST_PARAMETERS },
      reply: z.object({ [plural]: z.array(schemas.output), [`${plural}_links`]: links.optional() }),
      handle: (call) => list(resource, call),
    },
    {
      method: 'POST',
      path,
      tag,
      summary: 'Create one, or several atomically',
      status: 201,
      body: z.union([one(schemas.create), many(schemas.create)]),
      reply: z.union([reply, many(schemas.output)]),
      handle: (call) => create(resource, call),
    },
    {
      method: 'GET',
      path: `${path}/:id`,
      tag,
      summary: 'Show',
      status: 200,
      query: { fields: LIST_PARAMETERS.fields },
      reply,
      async handle(call) {
        const { runtime, actor, param, query } = call;
        const { get } = servicesFor(resource, call);
        const object = await runtime.read(actor, (read) => get(read, param('id')));
        return { [name]: pickFields(object, query) };
      },
    },
    {
      method: 'PUT',
      path: `${path}/:id`,
      tag,
      summary: 'Update',
      status: 200,
      body: one(schemas.update),
      reply,
      async handle(call) {
        const input = unwrap(await call.json(), name);
        return change(call, servicesFor(resource, call, [input]).update, input);
      },
    },
    {
      method: 'DELETE',
      path: `${path}/:id`,
      tag,
      summary: 'Delete',
      status: 204,
      handle: (call) =>
        call.runtime.write(call.actor, (write) =>
          servicesFor(resource, call).remove(write, targetOf(call)),
        ),
    },
    ...Object.entries(resource.actions ?? {}).map(([action, { summary, body, run }]): Route => ({
      method: 'PUT',
      path: `${path}/:id/${action}`,
      tag,
      summary,
      status: 200,
      body,
      reply,
      handle: async (call) => change(call, run, await call.json()),
    })),
    ...(resource.taggedAs
      ? tagRoutes(path, resource.taggedAs, (call) => servicesFor(resource, call).storedId)
      : []),
  ];
}

async function list(resource: Resource, call: Call): Promise<object> {
  const query = listQueryOf(call.query);
  const services = servicesFor(resource, call);
  const { items, page } = await call.runtime.read(
    call.actor,
    async (read) =>
      services.listPage?.(read, query) ?? {
        items: await services.list(read, query),
        page: query.page,
      },
  );
  return {
    [resource.plural]: call.query.has('fields')
      ? items.map((item) => pickFields(item, call.query))
      : items,
    [`${resource.plural}_links`]: page && pageLinks(call, items, page),
  };
}

async function create(resource: Resource, call: Call): Promise<object> {
  const { runtime, actor, json } = call;
  const { name, plural } = resource;
  const body = await json();
  if (!hasKey(body, plural)) {
    const input = unwrap(body, name);
    const services = servicesFor(resource, call, [input]);
    return { [name]: await runtime.write(actor, (write) => services.create(write, input)) };
  }

  const items = unwrap(body, plural);
  if (!Array.isArray(items) || items.length === 0) {
    throw fieldError('HTTPBadRequest', plural, `${plural} must be a list of at least one item.`);
  }
  checkLimit(plural, items.length, runtime.settings.limits.bulkItems, 'items in one call');
  const inputs = items.map((item) => (hasKey(item, name) ? unwrap(item, name) : item));
  const services = servicesFor(resource, call, inputs);
  const created = await runtime.write(
    actor,
    (write) =>
      services.createMany?.(write, inputs) ??
      eachItem(inputs, (input) => services.create(write, input)),
  );
  return { [plural]: created };
}
