import { parsePorts } from '@/lib/policy/parse-ports';
import { accepted, type Parsed, refused } from '@/lib/policy/parsed';
import { NO_PORTS, type PortSet, portSet } from '@/lib/policy/port-set';

export const PORT_MODES = ['range', 'exact', 'fixed', 'unrestricted'] as const;
export const TARGET_TYPES = ['instance', 'ip'] as const;

export type PortMode = (typeof PORT_MODES)[number];
export type TargetType = (typeof TARGET_TYPES)[number];

/** The controller's flags, under their own names. */
export interface Settings {
  enable_backend_security_group: boolean;
  /** When there is none, one is made. */
  backend_security_groups: string[];
  enable_manage_backend_security_group_rules: boolean;
  backend_port_mode: PortMode;
  /** Empty unless the mode is `fixed`. */
  backend_traffic_port_ranges: string;
  default_target_type: TargetType;
}

export const DEFAULT_SETTINGS: Settings = {
  enable_backend_security_group: true,
  backend_security_groups: [],
  enable_manage_backend_security_group_rules: false,
  backend_port_mode: 'range',
  backend_traffic_port_ranges: '',
  default_target_type: 'instance',
};

/** The flag's ranges may start at 0, which is no port. */
export function parseFixedRanges(text: string): Parsed<PortSet> {
  if (text.trim() === '') return accepted(NO_PORTS);
  const parsed = parsePorts(text.replace(/(^|[\s,])0(?= ?[-:] ?\d)/g, (_, before) => `${before}1`));
  if (!parsed.ok) return parsed;
  if (parsed.value.protocol)
    return refused('These ranges hold for TCP and UDP alike. Name neither.');
  return accepted(portSet(parsed.value.ranges));
}

export function fixedRangesOf({ backend_traffic_port_ranges: text }: Settings): PortSet {
  const parsed = parseFixedRanges(text);
  if (!parsed.ok) throw new RangeError(parsed.message);
  return parsed.value;
}
