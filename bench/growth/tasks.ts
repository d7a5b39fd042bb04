import assert from 'node:assert/strict';

import { pathOf } from '@/e2e/support/client';

import { only } from '../support/seed';
import { type PageName, PAGES } from './pages';
import type { Site } from './site';

/** `turn` differs at every call. */
export type Tasks = Record<string, (site: Site, turn: number) => Promise<unknown>>;

const FIRST_PORT = 20_000;
const API_PAGE = 50;

async function openPort(site: Site, groupId: string, turn: number): Promise<void> {
  const rule = await site.member.addRule(groupId, only(FIRST_PORT + 2 * turn));
  await site.holdsRule(rule.id);
}

/** Each runs from the HTTP request until its rows are in the northbound database. */
export const CHANGES = {
  'Create a rule': (site, turn) => openPort(site, site.samples.groupId, turn),
  async 'Create an interface'(site) {
    const { networkId, baseGroupId, groupId } = site.samples;
    const attributes = { network_id: networkId, security_groups: [baseGroupId, groupId] };
    await site.holds('Logical_Switch_Port', (await site.member.create('port', attributes)).id);
  },
  async 'Add a port to a port group'(site, turn) {
    const path = `${pathOf('port_group')}/${site.samples.portGroupId}/add_ports`;
    const ports = [only(FIRST_PORT + 2 * turn)];
    await Promise.all([site.nextTransaction(), site.member.ok('PUT', path, { ports })]);
  },
} satisfies Tasks;

export const COMMON_GROUP_CHANGES: Tasks = {
  'Create a rule in the common group': (site, turn) =>
    openPort(site, site.samples.baseGroupId, turn),
};

export const READS: Tasks = Object.fromEntries([
  ...Object.keys(PAGES).map((name) => [
    name,
    (site: Site) => site.call('readPage', name as PageName),
  ]),
  ...['security_group', 'security_group_rule', 'port', 'port_group', 'network'].map((name) => [
    `GET ${pathOf(name)}`,
    async ({ member }: Site) => assert((await member.list(name, `limit=${API_PAGE}`)).length > 0),
  ]),
]);
