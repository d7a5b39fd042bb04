import type { FieldErrors } from '@/components/form/use-form';
import type { Interface } from '@/lib/model/schemas/interfaces';
import { parseMac } from '@/lib/policy/mac';
import { accepted, type Parsed, quoted, refused } from '@/lib/policy/parsed';
import { parseAddress, parsePrefix } from '@/lib/policy/prefix';

export interface InterfaceForm {
  name: string;
  description: string;
  addressing: 'automatic' | 'typed' | 'none';
  fixed_ips: string;
  mac_address: string;
  admin_state_up: boolean;
  port_security_enabled: boolean;
  security_groups: string[];
  allowed_address_pairs: string;
}

export interface Pair {
  ip_address: string;
  mac_address?: string;
}

export function interfaceFormOf(stored: Interface): InterfaceForm {
  const pairs = stored.allowed_address_pairs.map(({ ip_address, mac_address }) =>
    mac_address === stored.mac_address ? ip_address : `${ip_address} ${mac_address}`,
  );
  return {
    name: stored.name,
    description: stored.description,
    addressing: stored.fixed_ips.length > 0 ? 'typed' : 'none',
    fixed_ips: stored.fixed_ips.map(({ ip_address }) => ip_address).join(', '),
    mac_address: stored.mac_address,
    admin_state_up: stored.admin_state_up,
    port_security_enabled: stored.port_security_enabled,
    security_groups: stored.security_groups,
    allowed_address_pairs: pairs.join('\n'),
  };
}

/** Reads addresses and prefixes, each of which may be followed by a MAC address. */
export function parsePairs(text: string): Parsed<Pair[]> {
  const pairs: Pair[] = [];
  for (const token of tokensOf(text)) {
    const last = pairs.at(-1);
    if (parsePrefix(token)) pairs.push({ ip_address: token });
    else if (!parseMac(token)) {
      return refused(`${quoted(token)} is not an address, a prefix or a unicast MAC address.`);
    } else if (last && !last.mac_address) last.mac_address = token;
    else return refused(`Put an address before the MAC address ${token}.`);
  }
  return accepted(pairs);
}

export function checkInterface(form: InterfaceForm): FieldErrors<InterfaceForm> {
  const pairs = parsePairs(form.allowed_address_pairs);
  const mac = form.mac_address.trim();
  return {
    fixed_ips: form.addressing === 'typed' ? addressProblem(form.fixed_ips) : undefined,
    mac_address: mac && !parseMac(mac) ? `${quoted(mac)} is not a unicast MAC address.` : undefined,
    allowed_address_pairs: form.port_security_enabled && !pairs.ok ? pairs.message : undefined,
  };
}

/** The body for the interface service, from a form that `checkInterface` has passed. */
export function toBody({ addressing, ...form }: InterfaceForm): object {
  const pairs = parsePairs(form.allowed_address_pairs);
  const addresses = {
    automatic: undefined,
    typed: tokensOf(form.fixed_ips).map((ip_address) => ({ ip_address })),
    none: [],
  };
  return {
    ...form,
    fixed_ips: addresses[addressing],
    mac_address: form.mac_address.trim() || undefined,
    security_groups: form.port_security_enabled ? form.security_groups : [],
    allowed_address_pairs: form.port_security_enabled && pairs.ok ? pairs.value : [],
  };
}

function addressProblem(text: string): string | undefined {
  const tokens = tokensOf(text);
  if (tokens.length === 0) return 'Enter an address, or choose None.';
  const bad = tokens.find((token) => !parseAddress(token));
  return bad && `${quoted(bad)} is not an IP address such as 192.0.2.10.`;
}

function tokensOf(text: string): string[] {
  return text.split(/[\s,;]+/).filter((token) => token !== '');
}
