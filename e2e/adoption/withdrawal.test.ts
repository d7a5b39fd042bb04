import { expect, onTestFinished, test } from 'vitest';

import { addGroup, delivered, startStage } from '../chassis/stage';
import { udp } from '../flows/frames';
import { range } from '../support/client';
import { eventually } from '../support/hosts';
import { reaches } from '../support/world';
import { ADOPTIONS } from './support';

test("a vanished port's address is no longer admitted on an agent's bridge, until it returns", async () => {
  const stage = await startStage();
  onTestFinished(stage.stop);
  const { lab, admin, member } = stage;
  const addPort = () =>
    lab.nbctl(
      'lsp-add',
      'office',
      'web',
      '--',
      'lsp-set-addresses',
      'web',
      '52:54:00:00:00:01 10.7.0.11',
    );
  await lab.nbctl('ls-add', 'office');
  await addPort();
  await stage.startAgent('lab');
  const [web, db] = [await addGroup(member), await addGroup(member)];
  await member.addRule(db, { protocol: 'udp', ...range(5432), remote_group_id: web });
  const adoption = {
    project_id: member.projectId,
    security_groups: [web],
    ports: [{ name: 'web' }],
  };
  await eventually(() => admin.ok('POST', ADOPTIONS, adoption));
  const server = await stage.addPeer('bridge', { security_groups: [db] });
  const router = await stage.addPeer('bridge', {
    allowed_address_pairs: [{ ip_address: '10.7.0.11' }],
    security_groups: [await addGroup(member)],
  });

  let sourcePort = 40_000;
  const isAdmitted = async () => {
    const from = { mac: router[4].mac, ip: '10.7.0.11', port: sourcePort++ };
    const query = (mark: Buffer) => udp(from, { ...server[4], port: 5432 }, mark);
    return (await delivered(lab, router, server, { query })).length > 0;
  };
  await reaches('enforced', member, 'security_group', db);
  expect(await isAdmitted()).toBe(true);
  await lab.nbctl('lsp-del', 'web');
  await expect.poll(isAdmitted).toBe(false);
  expect(JSON.stringify(await admin.ok('GET', '/api/v1/activity'))).toContain(
    'web out of its groups',
  );
  await addPort();
  await expect.poll(isAdmitted).toBe(true);
});
