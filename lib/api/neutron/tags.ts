import {
  addTag,
  getTags,
  removeTag,
  requireTag,
  setTags,
  type TaggableKind,
  tagsInput,
} from '@/lib/services/tags';

import type { Call, Route } from '../route';
import { targetOf } from './request';

export function tagRoutes(collectionPath: string, kind: TaggableKind): Route[] {
  const all = { path: `${collectionPath}/:id/tags`, tag: 'Tags' };
  const one = { path: `${all.path}/:tag`, tag: 'Tags' };
  const read = ({ runtime, actor, param }: Call): Promise<string[]> =>
    runtime.read(actor, (context) => getTags(context, kind, param('id')));
  const replace = (call: Call, input: unknown): Promise<string[]> =>
    call.runtime.write(call.actor, (write) => setTags(write, kind, targetOf(call), input));
  const changeOne = async (call: Call, change: typeof addTag): Promise<void> => {
    const tag = call.param('tag');
    await call.runtime.write(call.actor, (write) => change(write, kind, targetOf(call), tag));
  };

  return [
    {
      ...all,
      method: 'GET',
      summary: 'List the tags',
      status: 200,
      reply: tagsInput,
      handle: async (call) => ({ tags: await read(call) }),
    },
    {
      ...all,
      method: 'PUT',
      summary: 'Replace the tags',
      status: 200,
      body: tagsInput,
      reply: tagsInput,
      handle: async (call) => ({ tags: await replace(call, await call.json()) }),
    },
    {
      ...all,
      method: 'DELETE',
      summary: 'Remove every tag',
      status: 204,
      handle: (call) => replace(call, { tags: [] }),
    },
    {
      ...one,
      method: 'GET',
      summary: 'Check for a tag',
      status: 204,
      handle: async (call) => requireTag(await read(call), call.param('tag')),
    },
    {
      ...one,
      method: 'PUT',
      summary: 'Add a tag',
      status: 201,
      handle: (call) => changeOne(call, addTag),
    },
    {
      ...one,
      method: 'DELETE',
      summary: 'Remove a tag',
      status: 204,
      handle: (call) => changeOne(call, removeTag),
    },
  ];
}
