import { checkValue } from '@/lib/formats/documents';
import {
  type AclRule,
  API_VERSION,
  type EgressRule,
  type IngressRule,
  KIND,
  type PortSecurity,
  portSecuritySchema,
} from '@/lib/formats/port-security';
import type { Direction } from '@/lib/policy/rule';

export const ALL_PORTS = 'all';
export const ANYWHERE = 'anywhere';

export interface RuleValues {
  proto: string;
  ports: string;
  remotes: string;
  /** What the form has no field for. It is kept as it was. */
  rest: Omit<AclRule, 'proto' | 'ports'>;
}

export interface ManifestValues extends Record<Direction, RuleValues[]> {
  name: string;
  tap: string;
  bridge: string;
  allowedMac: string;
  addresses: string;
  dhcpClientOnly: boolean;
  allowIcmp: boolean;
  defaultIngress: 'drop' | 'allow';
  defaultEgress: 'drop' | 'allow';
  /** Where the fields that the form lacks come from. */
  base: PortSecurity | undefined;
}

export type Faults = Partial<Record<keyof ManifestValues, string>>;

export function valuesOf(base: PortSecurity | undefined): ManifestValues {
  const spec = base?.spec;
  return {
    name: base?.metadata.name ?? '',
    tap: spec?.tap ?? '',
    bridge: spec?.bridge ?? '',
    allowedMac: spec?.allowedMac ?? '',
    addresses: spec ? [...spec.allowedIps, ...spec.allowedIp6].join(', ') : '',
    dhcpClientOnly: spec?.dhcpClientOnly ?? true,
    allowIcmp: spec?.allowIcmp ?? true,
    defaultIngress: spec?.defaultIngress ?? 'drop',
    defaultEgress: spec?.defaultEgress ?? 'allow',
    ingress: spec?.acl.ingress.map(ruleValues) ?? [],
    egress: spec?.acl.egress.map(ruleValues) ?? [],
    base,
  };
}

/** Unchecked. A blank becomes an empty list, which the kind refuses: it is never read as "all". */
export function documentOf({
  name,
  addresses,
  ingress,
  egress,
  base,
  ...fields
}: ManifestValues): object {
  const rules = (list: RuleValues[], side: 'from' | 'to'): object[] =>
    list.map(({ proto, ports, remotes, rest }) => ({
      ...rest,
      proto,
      ports: unless(ALL_PORTS, ports)?.map((entry) =>
        /^\d+$/.test(entry) ? Number(entry) : entry,
      ),
      [side]: unless(ANYWHERE, remotes),
    }));
  return {
    apiVersion: API_VERSION,
    kind: KIND,
    metadata: { ...base?.metadata, name },
    spec: {
      ...base?.spec,
      ...fields,
      allowedIps: split(addresses).filter((each) => !each.includes(':')),
      allowedIp6: split(addresses).filter((each) => each.includes(':')),
      acl: { ingress: rules(ingress, 'from'), egress: rules(egress, 'to') },
    },
  };
}

export function faultsOf(values: ManifestValues): Faults {
  const checked = checkValue(portSecuritySchema, documentOf(values));
  const faults: Faults = {};
  for (const { path, message } of checked.ok ? [] : checked.problems) {
    const [, field, direction, index, part] = path;
    if (field === 'acl') {
      const said = message.startsWith('is empty')
        ? `give some, or write "${part === 'ports' ? ALL_PORTS : ANYWHERE}"`
        : message;
      faults[direction as Direction] ??= `Rule ${Number(index) + 1}, ${String(part)}: ${said}.`;
    } else {
      const name = String(field).startsWith('allowedIp') ? 'addresses' : (field as keyof Faults);
      faults[name] ??= `${message.charAt(0).toUpperCase()}${message.slice(1)}.`;
    }
  }
  return faults;
}

function ruleValues({ proto, ports, from, to, ...rest }: IngressRule & EgressRule): RuleValues {
  return {
    proto,
    ports: ports?.join(', ') ?? ALL_PORTS,
    remotes: [from ?? to ?? ANYWHERE].flat().join(', '),
    rest,
  };
}

function unless(word: string, text: string): string[] | undefined {
  return text.trim().toLowerCase() === word ? undefined : split(text);
}

function split(text: string): string[] {
  return text
    .replace(/\s*([-–])\s*/g, '$1')
    .split(/[\s,;]+/)
    .filter(Boolean);
}
