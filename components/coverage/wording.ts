import type {
  ChipKind,
  CoverageRow,
  Exposure,
  LaneProtocol,
  Stretch,
} from '@/lib/policy/coverage/types';
import { formatFamilies, protocolLabel } from '@/lib/policy/describe-rule';
import { formatIcmp } from '@/lib/policy/icmp-types';
import { formatRange, type PortRange } from '@/lib/policy/port-set';
import { ICMP } from '@/lib/policy/protocol';
import { serviceOn } from '@/lib/policy/service-names';

import { isEveryPort } from './axis';

export const EXPOSURE_NAMES: Readonly<Record<Exposure, string>> = {
  public: 'Public',
  private: 'Private',
  group: 'Group',
};

export const KIND_NAMES = {
  inherited: 'inherited',
  opens: 'opens',
  closes: 'closes',
  overridden: 'overridden',
  limited: 'partly overridden',
} as const;

export function familiesText({ families, empty }: CoverageRow): string {
  if (!empty) return formatFamilies(families);
  return families.length > 1 ? 'no addresses' : `no ${formatFamilies(families)} addresses`;
}

export function serviceName(protocol: LaneProtocol, { min, max }: PortRange): string | undefined {
  return min === max && protocol !== 'any' ? serviceOn(min, protocol)?.name : undefined;
}

export function portsText(protocol: LaneProtocol, ports: Stretch): string {
  if (protocol === 'any') return 'All traffic';
  if (ports.openPorts !== undefined)
    return `${protocol.toUpperCase()}: ${ports.openPorts} ports in ${formatRange(ports)}`;
  const range = isEveryPort(ports) ? 'all ports' : formatRange(ports);
  return [protocol.toUpperCase(), range, serviceName(protocol, ports)].join(' ').trimEnd();
}

function icmpText({ protocol, type, code }: ChipKind): string {
  return type === null ? '' : formatIcmp(protocol === ICMP ? 4 : 6, type, code);
}

export function chipText(chip: ChipKind): string {
  return `${protocolLabel(chip.protocol)} ${icmpText(chip)}`.trimEnd();
}
