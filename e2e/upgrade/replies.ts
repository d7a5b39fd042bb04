import { Client, type Json } from '../support/client';

/** These tell of the moment or of the server's address, and not of what is stored. */
const PASSING = new Set(['links', 'agent', 'port']);

const ACCOUNTS = { admin: 'admin', 'shop-member': 'shop', 'staging-member': 'staging' };

export type Replies = Record<string, Record<string, Json>>;

/** By user, then by path: what the API shows. */
export async function readReplies(url: string, paths: Record<string, string[]>): Promise<Replies> {
  const replies: Replies = {};
  for (const [user, project] of Object.entries(ACCOUNTS)) {
    const client = await Client.signIn(url, user, project);
    replies[user] = {};
    for (const path of paths[user] ?? []) {
      const text = JSON.stringify(await client.ok('GET', path));
      replies[user][path] = JSON.parse(text, (key, value) =>
        PASSING.has(key) && typeof value === 'object' ? undefined : value,
      );
    }
  }
  return replies;
}

export function pathsOf(replies: Replies): Record<string, string[]> {
  return Object.fromEntries(
    Object.entries(replies).map(([user, each]) => [user, Object.keys(each)]),
  );
}
