import { action, OWNERS, page, PREVIEWS, PROJECT, route, SIGNED_IN } from '../table';
import type { Side, World } from '../world';

async function latestOf({ member }: Side, object: string): Promise<string> {
  return (await member.ok('GET', `/api/v1/activity?object=${object}&limit=1`)).entries[0].id;
}

async function entry({ home }: World) {
  return { id: await latestOf(home, (await home.make('security_group_rule')).id) };
}

const QUERIES = ['limit=100', 'q=secret', 'kind=share', 'kind=user', 'kind=interface'];

export const rows = [
  QUERIES.map((query) => route('GET /api/v1/activity', SIGNED_IN, () => ({ query }))),
  route('GET /api/v1/activity', SIGNED_IN, ({ home }) => ({
    query: `object=${home.shares.security_group.id}`,
  })),
  route('GET /api/v1/activity/:id', PROJECT, entry),
  route('POST /api/v1/activity/:id/undo', OWNERS, entry),
  action('undoAction', OWNERS, async (world) => [(await entry(world)).id], PREVIEWS),
  page('/activity', SIGNED_IN, undefined, ['q=secret']),
  page('/activity', SIGNED_IN, async (world) => ({
    query: `panel=entry&item=${(await entry(world)).id}`,
  })),
];
