import assert from 'node:assert/strict';

import { tryApply } from '@/e2e/import/support';
import { type Client, range } from '@/e2e/support/client';

import { type Figure, milliseconds, ratio } from '../support/benchmark';
import { medianTimes, timed } from '../support/measure';
import { times } from '../support/seed';
import { publicHost } from './cases';

const STREAMS = 500;

/** Small requests that could cost much, under the default quotas. */
export async function smallRequests(admin: Client): Promise<Figure[]> {
  return [
    ...(await manyStreams(await admin.addAccount(), await admin.addAccount())),
    await longManifest(await admin.addAccount()),
    await oneMoreAddress(await admin.addAccount()),
  ];
}

async function manyStreams(holder: Client, writer: Client): Promise<Figure[]> {
  const { id } = await writer.create('security_group');
  const write = async (): Promise<void> =>
    writer.delete('security_group_rule', (await writer.addRule(id, range(22))).id);
  const measure = async (): Promise<number> =>
    (await medianTimes({ write }, { warmUps: 50, runs: 100 })).write;

  const before = await measure();
  const closing = new AbortController();
  const request = { headers: { 'x-auth-token': holder.token ?? '' }, signal: closing.signal };
  const streams = await Promise.all(
    times(STREAMS, () => fetch(`${holder.url}/api/v1/events`, request)),
  );
  const beside = await measure().finally(() => closing.abort());
  assert(streams.every(({ ok }) => ok));
  return [
    milliseconds("A rule made and deleted beside another project's 500 streams", beside),
    ratio('  against none', beside / before, 1.5),
  ];
}

async function longManifest(member: Client): Promise<Figure> {
  const rule = {
    protocol: 'tcp',
    ports: times(330, (at) => 1000 + 2 * at),
    cidr: times(300, publicHost),
  };
  const manifest = JSON.stringify({
    apiVersion: 'portcullis/v1',
    kind: 'SecurityGroup',
    metadata: { name: 'web' },
    spec: { ingress: [rule] },
  });
  const took = await timed(async () =>
    assert.equal((await tryApply(member, manifest)).body.NeutronError.type, 'OverQuota'),
  );
  return milliseconds('Refusing a manifest that spells out 99,000 rules', took, 3000);
}

async function oneMoreAddress(member: Client): Promise<Figure> {
  const { id } = await member.create('address_group', { addresses: times(9900, publicHost) });
  const addresses = [publicHost(9900)];
  await member.ok('PUT', `/v2.0/address-groups/${id}/add_addresses`, { addresses });
  const [entry] = (await member.ok('GET', '/api/v1/activity?limit=1')).entries;
  const whole = JSON.stringify(await member.ok('GET', `/api/v1/activity/${entry.id}`));
  assert(whole.includes(publicHost(9900)));
  const label = 'The activity entry for one address added to 9,900';
  return { label, value: whole.length / 1024, unit: 'KiB', target: 8 };
}
