import { parseFixedRanges, type PortMode, type Settings } from '@/lib/balancers/settings';
import { claimForUse } from '@/lib/model/access';
import type { Write } from '@/lib/model/context';
import { fieldError } from '@/lib/model/errors';
import { formatRanges } from '@/lib/policy/port-set';

import { resolveReference } from '../common/references';
import type { Flags } from './schema';

const RANGES = 'backend_traffic_port_ranges';
const GROUPS = 'backend_security_groups';

/** Lays flags over the present settings. Flags that contradict each other are refused. */
export async function settingsAfter(
  write: Write,
  present: Settings,
  flags: Flags,
): Promise<Settings> {
  const given = { ...flags, ...expandShorthand(flags) };
  const settings: Settings = {
    enable_backend_security_group:
      given.enable_backend_security_group ?? present.enable_backend_security_group,
    enable_manage_backend_security_group_rules:
      given.enable_manage_backend_security_group_rules ??
      present.enable_manage_backend_security_group_rules,
    backend_security_groups: given[GROUPS]
      ? await claimGroups(write, given[GROUPS])
      : present[GROUPS],
    default_target_type: given.default_target_type ?? present.default_target_type,
    ...portSettings(present, given),
  };
  if (
    settings.enable_manage_backend_security_group_rules &&
    !settings.enable_backend_security_group
  ) {
    const message = 'Managing backend rules by default needs the backend security group enabled.';
    throw fieldError('InvalidInput', 'enable_manage_backend_security_group_rules', message);
  }
  return settings;
}

function expandShorthand({ default_backend_security_groups: list, ...others }: Flags): Flags {
  if (!list) return {};
  if (others[GROUPS] || others.enable_backend_security_group !== undefined) {
    const message = `default_backend_security_groups stands for enable_backend_security_group and ${GROUPS}. Give it or them.`;
    throw fieldError('InvalidInput', 'default_backend_security_groups', message);
  }
  const isDisabled = list.join() === 'disabled';
  return { enable_backend_security_group: !isDisabled, [GROUPS]: isDisabled ? [] : list };
}

function portSettings(
  present: Settings,
  given: Flags,
): Pick<Settings, 'backend_port_mode' | typeof RANGES> {
  const parsed = parseFixedRanges(given[RANGES] ?? present[RANGES]);
  if (!parsed.ok) throw fieldError('InvalidInput', RANGES, parsed.message);
  const ranges = formatRanges(parsed.value);
  const mode = modeOf(present.backend_port_mode, given, ranges);
  if (mode === 'fixed' && !ranges) {
    throw fieldError('InvalidInput', RANGES, 'The mode fixed needs ranges, such as 30000-32767.');
  }
  return { backend_port_mode: mode, [RANGES]: mode === 'fixed' ? ranges : '' };
}

/** Three flags can choose the mode. Turning off the one that chose it leads back to `range`. */
function modeOf(present: PortMode, given: Flags, ranges: string): PortMode {
  const { backend_port_mode: named, disable_restricted_sg_rules: isUnrestricted } = given;
  const choices: (PortMode | false | undefined)[] = [
    named,
    isUnrestricted && 'unrestricted',
    given[RANGES] !== undefined && ranges !== '' && 'fixed',
  ];
  const [chosen, rival] = [...new Set(choices.filter((mode) => typeof mode === 'string'))];
  if (rival || (chosen === 'unrestricted' && isUnrestricted === false)) {
    const message = `These flags ask for both ${chosen} and ${rival ?? 'restricted'} backend ports. Choose one mode.`;
    throw fieldError('InvalidInput', 'backend_port_mode', message);
  }
  const isTurnedOff =
    (present === 'unrestricted' && isUnrestricted === false) || (present === 'fixed' && !ranges);
  return chosen ?? (isTurnedOff ? 'range' : present);
}

async function claimGroups(write: Write, references: readonly string[]): Promise<string[]> {
  const ids: string[] = [];
  for (const reference of references) {
    ids.push((await resolveReference(write, 'security_group', reference, GROUPS)).id);
  }
  const groups = await claimForUse(
    write,
    { projectId: write.actor.projectId, ids, noun: 'Security group', field: GROUPS },
    (where) => write.db.securityGroup.findMany({ where }),
  );
  const managed = groups.find(({ managed_by }) => managed_by);
  if (!managed) return [...new Set(ids)];
  const message = `Security group ${managed.name} is managed by a cluster. Name one of your own, or none.`;
  throw fieldError('InvalidInput', GROUPS, message);
}
