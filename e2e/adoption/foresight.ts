import { afterAll, afterEach, beforeAll, expect } from 'vitest';

import { ingress, type Json } from '../support/client';
import { eventually } from '../support/hosts';
import { aclsOf } from '../support/world';
import { type Office, type OwnersAcl, startOffice, told } from './office';

// Each preview is held against real connections, made before the change and after it.

export const ANY = { protocol: null };
export const OUT = { direction: 'egress', protocol: null };
/** Makes OVN track connections, so that only first packets are judged. */
export const TRACKING = {
  priority: 1,
  match: 'outport == "peer" && sctp',
  action: 'allow-related',
};
export const drop = (match: string, priority = 900): OwnersAcl => ({
  priority,
  match,
  action: 'drop',
});

export let office: Office;
export let allowAll: string;

/** Gives the calling test file an office, which is reset after each test. */
export function useOffice() {
  beforeAll(async () => {
    office = await startOffice();
    allowAll = await office.groupOf(ANY, OUT);
  });
  afterEach(() => office.reset());
  afterAll(() => office?.stop());
}

export const without = (all: string[], others: string[]) =>
  all.filter((each) => !others.includes(each));

/** Makes a change, and holds its impact against what then passes. */
export async function check(change: () => Promise<Json>, label?: string) {
  const before = await office.passing();
  const impact = await change();
  const after = await office.passing();
  const happened = { opens: without(after, before), closes: without(before, after) };
  expect({ opens: told(impact, 'opens'), closes: told(impact, 'closes') }, label).toEqual(happened);
  return { ...happened, impact };
}

export async function checkRoundTrip(
  body: object,
  meanwhile?: () => Promise<unknown>,
  label?: string,
) {
  let id = '';
  const adopted = await check(async () => {
    const adoption = await office.adopt(body);
    id = adoption.id;
    return adoption.impact;
  }, label);
  await meanwhile?.();
  await check(() => office.release(id), label);
  return adopted;
}

export async function addRule(group: string, attributes: object) {
  const body = { security_group_rule: ingress(group, attributes) };
  const impact = await office.preview('POST', '/v2.0/security-group-rules', body);
  const { id } = await office.member.addRule(group, attributes);
  await eventually(async () => expect(await aclsOf(office.lab, id)).toHaveLength(1));
  return impact;
}
