import { formatFamilies, protocolLabel } from '../describe-rule';
import { ICMP_TYPES } from '../icmp-types';
import { parsePorts, type TypedPorts } from '../parse-ports';
import { quoted } from '../parsed';
import { countPorts, LAST_PORT, type PortRange, portSet } from '../port-set';
import type { Family } from '../prefix';
import {
  ICMP,
  icmpOf,
  ICMPV6,
  isIpv6Only,
  type PortProtocol,
  portProtocol,
  protocolNumber,
} from '../protocol';
import type { Rule, Selector } from '../rule';
import { problem, type Reading, type Remark, type RuleForm, understood } from './form';

export type ServiceMeaning = Pick<Rule, 'family' | 'protocol' | 'selector'>;

/** Gives the entries of a port group. Only the editor's sentence needs them. */
export type RangesOf = (portGroupId: string) => readonly PortRange[];

const EVERYTHING: Selector = { kind: 'all' };

/** Null is every protocol, and undefined is text that names none. */
export function typedProtocol(form: RuleForm): number | null | undefined {
  const text = form.protocol.trim().toLowerCase();
  return text === 'any' ? null : protocolNumber(text);
}

export function isIcmp(protocol: number | null | undefined): boolean {
  return protocol === ICMP || protocol === ICMPV6;
}

/**
 * What the form admits in `family`, one of the `families` that it makes rules for. Text that the
 * protocol has no use for is refused, since dropping it would widen the rule.
 */
export function readService(
  form: RuleForm,
  family: Family,
  families: readonly Family[],
  rangesOf: RangesOf,
): Reading<ServiceMeaning> {
  const typed = typedProtocol(form);
  if (typed === undefined) {
    const cause = form.protocol.trim() && `${quoted(form.protocol)} is not a protocol. `;
    return problem('protocol', `${cause}Enter a name such as vrrp, or a number from 0 to 255.`);
  }
  if (typed !== null && family === 4 && isIpv6Only(typed)) {
    return problem('protocol', `${protocolLabel(typed)} runs only over IPv6.`);
  }
  const protocol = isIcmp(typed) ? icmpOf(family) : typed;
  const misplaced = misplacedText(form, protocol);
  if (misplaced) return misplaced;

  const withPorts = portProtocol(protocol);
  let selector = understood(EVERYTHING);
  if (withPorts) selector = readPorts(form, withPorts, rangesOf);
  if (isIcmp(protocol)) selector = readIcmp(form, family, families);
  if (!selector.ok) return selector;
  return understood({ family, protocol, selector: selector.value }, selector.notices);
}

function misplacedText(form: RuleForm, protocol: number | null): Reading<never> | undefined {
  const name = protocol === null ? '"Any" protocol' : protocolLabel(protocol);
  if (!portProtocol(protocol) && (form.ports.trim() !== '' || form.portGroupId !== null)) {
    return problem('ports', `${name} cannot be limited by port. Choose TCP or UDP.`, [
      switchTo('tcp'),
      switchTo('udp'),
      { label: 'Remove the ports', patch: { ports: '', portGroupId: null } },
    ]);
  }
  if (!isIcmp(protocol) && (form.icmpType + form.icmpCode).trim() !== '') {
    return problem('icmpType', `${name} has no ICMP type or code.`, [
      switchTo('icmp'),
      { label: 'Remove the type and code', patch: { icmpType: '', icmpCode: '' } },
    ]);
  }
  return undefined;
}

function readPorts(form: RuleForm, protocol: PortProtocol, rangesOf: RangesOf): Reading<Selector> {
  const { portGroupId } = form;
  if (portGroupId !== null) {
    if (form.ports.trim() === '') {
      return understood({ kind: 'ports', ports: portSet(rangesOf(portGroupId)), portGroupId });
    }
    return problem('ports', 'A rule takes typed ports or a port group, not both.', [
      { label: 'Keep the typed ports', patch: { portGroupId: null } },
      { label: 'Keep the port group', patch: { ports: '' } },
    ]);
  }

  const parsed = parsePorts(form.ports);
  if (!parsed.ok) return problem('ports', parsed.message);
  const typed = parsed.value;
  if (typed.protocol && typed.protocol !== protocol) {
    const message = `These ports are marked ${typed.protocol.toUpperCase()}, but the rule is for ${protocol.toUpperCase()}.`;
    return problem('ports', message, [switchTo(typed.protocol)]);
  }
  const ports = portSet(typed.ranges);
  if (countPorts(ports) === LAST_PORT) return understood(EVERYTHING);
  return understood({ kind: 'ports', ports, portGroupId }, unusualServices(typed, protocol));
}

function unusualServices({ services }: TypedPorts, protocol: PortProtocol): Remark[] {
  return services
    .filter((service) => !service.protocols.includes(protocol))
    .map(({ name, protocols }) => ({
      field: 'ports',
      message: `${name} usually runs over ${protocols.join(' or ').toUpperCase()}.`,
      fixes: protocols.map(switchTo),
    }));
}

function readIcmp(form: RuleForm, family: Family, families: readonly Family[]): Reading<Selector> {
  const typeText = form.icmpType.trim().toLowerCase();
  const codeText = form.icmpCode.trim();
  if (typeText === '') {
    return codeText === '' ? understood(EVERYTHING) : problem('icmpType', 'A code needs a type.');
  }
  const named = [...ICMP_TYPES[family]].find(([, name]) => name === typeText)?.[0];
  const type = named ?? byteOf(typeText);
  if (type === undefined) {
    const message = `${quoted(typeText)} is not an ICMP type over IPv${family}. Enter a name such as echo-request, or a number from 0 to 255.`;
    return problem('icmpType', message);
  }
  const code = codeText === '' ? null : byteOf(codeText);
  if (code === undefined) return problem('icmpCode', 'The code is a number from 0 to 255.');
  if (families.length > 1 && (named === undefined || code !== null)) {
    const message = `ICMP numbers mean different things over ${formatFamilies(families)}. Use a type's name alone, or one family.`;
    return problem('icmpType', message);
  }
  return understood({ kind: 'icmp', type, code });
}

function byteOf(text: string): number | undefined {
  return /^\d{1,3}$/.test(text) && Number(text) <= 255 ? Number(text) : undefined;
}

function switchTo(protocol: string): { label: string; patch: Partial<RuleForm> } {
  return { label: `Use ${protocol.toUpperCase()}`, patch: { protocol } };
}
