import { type Client, ingress, range } from '@/e2e/support/client';

import { seededRandom, times } from '../support/seed';

/** A project of its own with one interface in one group, and no quotas. */
export interface Setting {
  admin: Client;
  member: Client;
  groupId: string;
  interfaceId: string;
}

/** Prepares an input, and gives the steps to measure by their labels. Every page and answer is measured after them. */
export type Case = (setting: Setting) => Promise<Record<string, () => Promise<unknown>>>;

const BULK = 1000;

export const publicHost = (at: number): string =>
  `198.${18 + (at >> 15)}.${(at >> 7) & 255}.${(at & 127) * 2}/32`;

/** Previews the last thousand, and then saves them. */
async function saving({ member, groupId }: Setting, attributes: object[]): ReturnType<Case> {
  const send = (rules: object[], query = ''): Promise<unknown> =>
    member.ok('POST', `/v2.0/security-group-rules?${query}`, {
      security_group_rules: rules.map((each) => ingress(groupId, each)),
    });
  const rules = [...attributes];
  while (rules.length > BULK) await send(rules.splice(0, BULK));
  return {
    'Preview of the last rules': () => send(rules, 'dry_run=true'),
    'Saving them': () => send(rules),
  };
}

async function portGroup({ member }: Setting, first: number): Promise<string> {
  return (await member.create('port_group', { ports: times(999, (at) => range(first + 2 * at)) }))
    .id;
}

const onPortGroup: Case = async (setting) => {
  const port_group_id = await portGroup(setting, 20);
  return saving(
    setting,
    times(1000, (at) => ({ port_group_id, remote_ip_prefix: publicHost(at) })),
  );
};

const underGuardrails: Case = async (setting) => {
  const { admin, member } = setting;
  for (const number of times(5, (at) => at)) {
    await admin.ok('POST', '/api/v1/guardrails', {
      name: `large-${number}`,
      project_id: member.projectId,
      remote: times(200, (at) => publicHost(5 * at + number)),
      mode: 'never',
      services: times(200, (at) => `tcp/${1000 + 5 * at + number}`),
      action: 'warn',
    });
  }
  return saving(
    setting,
    times(1000, (at) => range(1000 + at)),
  );
};

const overlapping: Case = (setting) => {
  const random = seededRandom();
  const prefix = (): string => {
    const length = 8 + random(17);
    const network = random(2 ** 16) & -(2 ** (24 - length));
    return `44.${network >> 8}.${network & 255}.0/${length}`;
  };
  return saving(
    setting,
    times(9900, (at) => ({
      ...range([1 + 3 * at, 1 + 3 * at + random(20_000)]),
      remote_ip_prefix: prefix(),
    })),
  );
};

const onAddressGroup: Case = async (setting) => {
  const { id } = await setting.member.create('address_group', {
    addresses: times(10_000, publicHost),
  });
  return saving(
    setting,
    times(200, (at) => ({ ...range(1000 + 2 * at), remote_address_group_id: id })),
  );
};

/** Every large thing at once: port groups, address groups, single ports and nested prefixes. */
const mixed: Case = async (setting) => {
  const [portGroups, addressGroups]: [string[], string[]] = [[], []];
  for (const number of times(20, (at) => at))
    portGroups.push(await portGroup(setting, 2000 + 501 * number));
  for (const number of times(3, (at) => at)) {
    const addresses = times(10_000, (at) => publicHost(at + 5000 * number));
    addressGroups.push((await setting.member.create('address_group', { addresses })).id);
  }
  const ruleAt = (at: number): object => {
    const ports = at % 3 === 0 ? { port_group_id: portGroups[at % 20] } : range(1000 + 2 * at);
    if (at % 10 === 1 && at % 3 !== 0)
      return { ...ports, remote_address_group_id: addressGroups[at % 3] };
    return at % 3 === 2 ? ports : { ...ports, remote_ip_prefix: publicHost(at) };
  };
  return saving(setting, times(9900, ruleAt));
};

export const CASES: Record<string, Case> = {
  '1,000 rules on a port group of 999 ranges': onPortGroup,
  '1,000 rules under five large guardrails': underGuardrails,
  '9,900 overlapping rules': overlapping,
  '200 rules naming 10,000 addresses': onAddressGroup,
  '9,900 rules on 20 large port groups and 3 large address groups': mixed,
};
