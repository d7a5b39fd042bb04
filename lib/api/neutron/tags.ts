import type { Read, Target, Write } from '@/lib/model/context';
import {
  addTag,
  getTags,
  removeTag,
  requireTag,
  setTags,
  type TaggableKind,
  tagsInput,
} from '@/lib/resources/tags';

import type { Call, Route } from '../route';
import { targetOf } from './request';

type FindId = (read: Read, id: string) => Promise<string>;

/** `storedIdFor` gives the way from the id in the path to the tagged object's, where they differ. */
export function tagRoutes(
  collectionPath: string,
  kind: TaggableKind,
  storedIdFor: (call: Call) => FindId | undefined,
): Route[] {
  const all = { path: `${collectionPath}/:id/tags`, tag: 'Tags' };
  const one = { path: `${all.path}/:tag`, tag: 'Tags' };
  const idIn = async (context: Read, call: Call): Promise<string> =>
    storedIdFor(call)?.(context, call.param('id')) ?? call.param('id');
  const read = (call: Call): Promise<string[]> =>
    call.runtime.read(call.actor, async (context) =>
      getTags(context, kind, await idIn(context, call)),
    );
  const change = <Input>(
    call: Call,
    run: (write: Write, kind: TaggableKind, target: Target, input: Input) => Promise<string[]>,
    input: Input,
  ): Promise<string[]> =>
    call.runtime.write(call.actor, async (write) =>
      run(write, kind, { ...targetOf(call), id: await idIn(write, call) }, input),
    );
  const replace = (call: Call, input: unknown): Promise<string[]> => change(call, setTags, input);
  const changeOne = async (call: Call, run: typeof addTag): Promise<void> => {
    await change(call, run, call.param('tag'));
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
