import { readFile, writeFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';

import { expect } from 'vitest';

import type { Lab } from '@/lib/lab';

import { ADOPTIONS, unmanaged } from '../adoption/support';
import { startOidcProvider } from '../support/oidc-provider';
import { spawnCli, startCli } from '../support/cli';
import { Client } from '../support/client';
import { eventually } from '../support/hosts';
import { reaches } from '../support/world';
import { addOwnersSwitch, manifestOf, populate, signInByOidc } from './populate';
import { addBridges, guestOf, HOST, plugGuests } from './site';

export interface Installation {
  lab: Lab;
  dataDir: string;
  stateDir: string;
  databaseUrl?: string;
  /** By default any that is free. */
  port?: string;
}

export function releasePrefix(): string {
  const prefix = process.env.RELEASE_PREFIX;
  if (!prefix) throw new Error('Set RELEASE_PREFIX to where the release is installed.');
  return resolve(prefix);
}

/** With a `prefix`, these run the command that is installed there, and otherwise this checkout's. */
export function serve(
  { lab, dataDir, databaseUrl, port = '0' }: Installation,
  env = {},
  prefix?: string,
) {
  const ovn = ['--ovn-nb', lab.northbound, '--ovn-sb', lab.southbound];
  // The recorded activity must outlast the default of a year.
  const args = ['serve', '--data', dataDir, '--port', port, '--activity-days', '0', ...ovn];
  return startCli(args, { DATABASE_URL: databaseUrl, ...env }, prefix);
}

export function runAgent(
  { lab, stateDir }: Installation,
  url: string,
  token: string,
  prefix?: string,
) {
  const env = { OVS_RUNDIR: lab.dir, PORTCULLIS_AGENT_TOKEN: token };
  const { child, exited, output } = spawnCli(
    ['agent', '--state', stateDir, '--url', url],
    env,
    prefix,
  );
  return { output, stop: () => (child.kill(), exited) };
}

/** Has the released server and agent build the installation, and leaves them running. */
export async function runRelease(installation: Installation, prefix: string) {
  const { lab, stateDir } = installation;
  const provider = await startOidcProvider();
  const oidc = {
    PORTCULLIS_OIDC_ISSUER: provider.issuer,
    PORTCULLIS_OIDC_CLIENT_ID: provider.client.client_id,
    PORTCULLIS_OIDC_CLIENT_SECRET: provider.client.client_secret,
    PORTCULLIS_OIDC_MAP: 'audit=shop:reader',
  };
  const server = await serve(installation, oidc, prefix);
  let agent: ReturnType<typeof runAgent> | undefined;
  try {
    const admin = await Client.signIn(server.url, 'admin', 'admin');
    const made = await populate(admin);
    const { member, policy, ids, hostToken } = made;
    await signInByOidc(server.url, provider);
    await Promise.all([addBridges(lab), addOwnersSwitch(lab)]);
    const guests = await plugGuests(lab, ids);
    agent = runAgent(installation, server.url, hostToken, prefix);
    await pinLocally(installation, prefix);

    await eventually(async () => expect(await unmanaged(admin)).toHaveProperty('tap-archive'));
    const { device: name, mac: mac_address, addresses: ip_addresses } = guestOf('archive');
    const { interfaces } = await admin.ok('POST', ADOPTIONS, {
      project_id: member.projectId,
      security_groups: [policy.web],
      ports: [{ name: 'wiki' }, { host: HOST, name, mac_address, ip_addresses }],
    });
    const plugged: string[] = [...Object.values(ids), ...interfaces.map(({ id }) => id)];
    for (const id of plugged) await reaches('enforced', admin, 'interface', id);
    await member.delete('port', ids.retired!);
    await eventually(async () =>
      expect(await readFile(join(stateDir, 'state.json'), 'utf8')).toContain('"removed":true'),
    );
    const enforced = plugged.filter((id) => id !== ids.retired);
    return { ...made, server, agent, admin, guests, enforced };
  } catch (error) {
    await Promise.all([agent?.stop(), server.stop()]);
    throw error;
  } finally {
    await provider.stop();
  }
}

async function pinLocally({ lab, stateDir }: Installation, prefix: string) {
  const { device: tap, mac: allowedMac, addresses: allowedIps } = guestOf('pinned');
  const ingress = ['tcp', 'udp'].map((proto) => ({ proto, ports: [5432], from: ['10.1.0.0/24'] }));
  const file = join(lab.dir, 'pinned.yaml');
  await writeFile(file, manifestOf('pinned', { tap, allowedMac, allowedIps, acl: { ingress } }));
  const env = { OVS_RUNDIR: lab.dir, PORTCULLIS_STATE: stateDir };
  expect(await spawnCli(['apply', '--local', '-f', file], env, prefix).exited).toMatchObject({
    code: 0,
  });
}
