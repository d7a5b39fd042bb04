import { isPort, type PortSet, portSet } from '@/lib/policy/port-set';
import type { PortProtocol } from '@/lib/policy/protocol';

import { portExpression } from './acl';

const WITH_PORTS = /^([^()]* && (tcp|udp|sctp)) && (\(.*\))$/;
const RANGE_OR_PORT = /(\d+) && \w+\.dst <= (\d+)|(\d+)/g;

/** Reads back a list of ports that we printed, far faster than a match is parsed. `rest` is what leads it. */
export function splitPorts(
  match: string,
): { rest: string; protocol: PortProtocol; ports: PortSet } | undefined {
  const [, rest, name, list] = WITH_PORTS.exec(match) ?? [];
  if (!rest || !list) return undefined;
  const ranges = Array.from(list.matchAll(RANGE_OR_PORT), ([, min, max, only]) => {
    return { min: Number(only ?? min), max: Number(only ?? max) };
  });
  const isValid = ranges.every(({ min, max }) => isPort(min) && isPort(max) && min <= max);
  if (!isValid || ranges.length === 0) return undefined;
  const [protocol, ports] = [name as PortProtocol, portSet(ranges)];
  return portExpression(protocol, ports) === list ? { rest, protocol, ports } : undefined;
}
