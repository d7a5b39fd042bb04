import type { RuleDraft } from '@/lib/policy/normalize-rule';
import { quoted } from '@/lib/policy/parsed';
import type { Direction, Ethertype } from '@/lib/policy/rule';

import { familiesOf, familyOfAddress, hasPorts, isIcmp } from '../rule-words';
import { type PlanBuilder, skip } from './builder';
import { Fields } from './fields';

type Service = Pick<RuleDraft, 'port_range_min' | 'port_range_max'> & { protocol: string | null };
type Target = Service & { group: string; direction: Direction };

const ANY = '-1';
const PERMISSIONS = { ingress: 'ippermissions', egress: 'ippermissionsegress' } as const;
const SOURCE_LISTS = ['ipranges', 'ipv6ranges', 'useridgrouppairs', 'prefixlistids'];

/** A group of `describe-security-groups`. */
export function readAwsGroup(plan: PlanBuilder, value: unknown, position: number): void {
  plan.entry(`Group ${position}`, () => {
    const fields = Fields.of(value);
    const name = fields.text('groupname');
    const group = plan.group({
      id: fields.text('groupid'),
      name,
      description: fields.text('description'),
      tags: tagsOf(fields),
      stateful: true,
    });
    for (const direction of ['ingress', 'egress'] as const) {
      fields.list(PERMISSIONS[direction]).forEach((permission, index) => {
        const label = `${name || group}, ${direction} ${index + 1}`;
        plan.entry(label, () => {
          const given = Fields.of(permission);
          const target = { group, direction, ...readService(given) };
          const sources = SOURCE_LISTS.flatMap((list) => given.list(list));
          if (sources.length === 0) skip('It has no address or group, so it admits nothing.');
          for (const source of sources) {
            plan.entry(label, () => addSource(plan, target, Fields.of(source)));
          }
        });
      });
    }
  });
}

/** A rule of `describe-security-group-rules`. */
export function readAwsRule(plan: PlanBuilder, value: unknown, position: number): void {
  plan.entry(`Rule ${position}`, () => {
    const rule = Fields.of(value);
    const group = plan.group({ id: rule.text('groupid'), stateful: true });
    const isEgress = rule.flag('isegress') ?? skip('It has no IsEgress, so no direction.');
    const direction = isEgress ? 'egress' : 'ingress';
    const referenced = Fields.of(rule.raw('referencedgroupinfo') ?? {}).text('groupid');
    addSource(plan, { group, direction, ...readService(rule) }, rule, referenced);
  });
}

function addSource(
  plan: PlanBuilder,
  { group, ...target }: Target,
  source: Fields,
  remoteGroup = source.text('groupid'),
): void {
  const add = (ethertype: Ethertype, remote: Partial<RuleDraft>): void => {
    const labels = { description: source.text('description'), tags: tagsOf(source) };
    plan.rule(group, { ...target, ethertype, ...remote, ...labels });
  };
  const families = familiesOf(target.protocol);
  const list = source.text('prefixlistid');
  if (list) skip(`The addresses of prefix list ${quoted(list)} are not in the file.`);
  if (remoteGroup) return families.forEach((each) => add(each, { remote_group_id: remoteGroup }));

  const prefix =
    source.text('cidrip') ||
    source.text('cidripv4') ||
    source.text('cidripv6') ||
    skip('It has no address, and no group id.');
  const family = familyOfAddress(prefix);
  if (!families.includes(family)) {
    skip(`Protocol ${target.protocol} does not run over ${family}, so this admits nothing.`);
  }
  add(family, { remote_ip_prefix: prefix });
}

function readService(rule: Fields): Service {
  const protocol = rule.text('ipprotocol') || skip('It has no IpProtocol.');
  const [from, to] = [rule.text('fromport'), rule.text('toport')];
  if (protocol === ANY) return { protocol: null };
  if (isIcmp(protocol)) {
    const stated = (text: string): string | null => (text === ANY || text === '' ? null : text);
    // Only ICMPv6 may go without a type.
    if (from === '' && familiesOf(protocol)[0] === 'IPv4') skip('It has no FromPort.');
    return { protocol, port_range_min: stated(from), port_range_max: stated(to) };
  }
  // AWS ignores the ports given with any other protocol.
  if (!hasPorts(protocol)) return { protocol };
  if (from === ANY && to === ANY) return { protocol };
  if (from === '' || to === '') skip('It has no FromPort or no ToPort.');
  if (from === '0' && to === '0') skip('Port 0 alone cannot be matched; nothing listens on it.');
  return { protocol, port_range_min: from === '0' ? 1 : from, port_range_max: to };
}

function tagsOf(fields: Fields): string[] {
  return fields
    .list('tags')
    .map((tag) => Fields.of(tag))
    .map((tag) => [tag.text('key'), tag.text('value')].filter(Boolean).join('='));
}
