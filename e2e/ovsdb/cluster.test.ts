import { expect, test } from 'vitest';
import { addSet, connect, nextError, nextReady, setNames, start } from './fixture';
import { Server } from './server';

/** The leader is listed last, so that the client has to look for it. */
async function setUpCluster() {
  const [leader, ...followers] = await Server.cluster();
  const client = await connect([...followers, leader].map(({ remote }) => remote).join(','));
  return { leader, followers, client };
}

test('refuses a follower', async () => {
  const [, follower] = await Server.cluster();
  expect((await nextError(start(follower.remote), 'connect-failed')).code).toBe('not-leader');
});

test('reads its own writes, before and after the leader dies', async () => {
  const { leader, client } = await setUpCluster();
  const writeMany = (prefix: string) =>
    Promise.all(
      Array.from({ length: 10 }, async (_, writer) => {
        for (let n = 0; n < 10; n++) {
          const uuid = await addSet(client, `${prefix}_${writer}_${n}`);
          expect(client.table('Address_Set').has(uuid)).toBe(true);
        }
      }),
    );

  await writeMany('before');
  await Promise.all([nextReady(client), leader.kill()]);
  await writeMany('after');
  expect(setNames(client)).toHaveLength(200);
});

test('leaves a leader that loses its quorum, and returns with the quorum', async () => {
  const { followers, client } = await setUpCluster();
  for (const follower of followers) follower.freeze();
  await expect(addSet(client, 'unsure')).rejects.toMatchObject({ outcomeUnknown: true });
  expect(client.ready).toBe(false);

  for (const follower of followers) follower.thaw();
  await nextReady(client);
  await addSet(client, 'sure');
  expect(setNames(client)).toContain('sure');
});
