import {
  describeRemotes,
  describeService,
  familiesOf,
  type FarEnd,
  joinSentence,
  type Names,
  portCountOf,
  type Sentence,
} from '../describe-rule';
import { LAST_PORT, type PortSet } from '../port-set';
import { type Family, formatPrefix } from '../prefix';
import { portProtocol, protocolName } from '../protocol';
import type { RuleFields } from '../rule';
import type { Remark, RuleForm } from './form';
import { readRemotes } from './read-remotes';
import { type RangesOf, readService, type ServiceMeaning } from './read-service';

/** What saving the form does. */
export interface RulePlan {
  /** When there is a `newPortGroup`, each of these must be given its id: alone they have no ports. */
  readonly rules: readonly RuleFields[];
  readonly newPortGroup?: { readonly name: string; readonly ranges: PortSet };
}

export interface FormReading {
  /** Absent while there is a problem. */
  readonly plan?: RulePlan;
  readonly problems: readonly Remark[];
  readonly notices: readonly Remark[];
  /** With a gap for each half that cannot be read yet. */
  readonly sentence: Sentence;
  readonly portCount?: number;
  /** The typed ports are several ranges, which only a port group can hold. */
  readonly newPortGroup?: RulePlan['newPortGroup'];
}

export interface FormLookups {
  readonly names: Names;
  readonly rangesOf: RangesOf;
}

const NO_LOOKUPS: FormLookups = { names: new Map(), rangesOf: () => [] };
const GAP: Sentence = [{ kind: 'words', text: '…' }];

/** The editor runs this on every keystroke, and the server again on save. */
export function readForm(form: RuleForm, { names, rangesOf } = NO_LOOKUPS): FormReading {
  const remotes = readRemotes(form);
  const families = remotes.ok ? familiesOf(remotes.value) : [assumedFamily(form)];
  const readings = families.map((family) => readService(form, family, families, rangesOf));
  const services = readings.flatMap((reading) => (reading.ok ? [reading.value] : []));
  const serviceReading = readings.find((reading) => !reading.ok) ?? readings[0];
  const service = serviceReading?.ok ? serviceReading.value : undefined;

  const halves = [serviceReading ?? [], remotes].flat();
  const newPortGroup = service && newPortGroupOf(form, service);
  const rulesFor = (end: FarEnd): RuleFields[] =>
    services
      .filter(({ family }) => family === end.family)
      .map((meaning) => fieldsOf(form, meaning, end));
  return {
    plan:
      service && remotes.ok ? { rules: remotes.value.flatMap(rulesFor), newPortGroup } : undefined,
    problems: halves.flatMap((half) => (half.ok ? [] : [half.problem])),
    notices: halves.flatMap((half) => (half.ok ? half.notices : [])),
    sentence: joinSentence(
      form.direction,
      service ? describeService(service, families, names) : GAP,
      remotes.ok ? describeRemotes(remotes.value, names) : GAP,
    ),
    portCount: service && portProtocol(service.protocol) && (portCountOf(service) ?? LAST_PORT),
    newPortGroup,
  };
}

/** Until the remote is known, a family that can carry what has been typed. */
function assumedFamily(form: RuleForm): Family {
  return readService(form, 4, [4], () => []).ok || !readService(form, 6, [6], () => []).ok ? 4 : 6;
}

function newPortGroupOf(form: RuleForm, { selector }: ServiceMeaning): RulePlan['newPortGroup'] {
  if (selector.kind !== 'ports' || selector.portGroupId !== null || selector.ports.length === 1) {
    return undefined;
  }
  return { name: form.portGroupName.trim(), ranges: selector.ports };
}

function fieldsOf(form: RuleForm, service: ServiceMeaning, { family, remote }: FarEnd): RuleFields {
  const [min, max] = rangeFields(service);
  return {
    direction: form.direction,
    ethertype: `IPv${family}`,
    protocol: service.protocol === null ? null : protocolName(service.protocol),
    port_range_min: min,
    port_range_max: max,
    port_group_id: form.portGroupId,
    remote_ip_prefix: remote.kind === 'prefix' ? formatPrefix(remote.prefix) : null,
    remote_group_id: remote.kind === 'group' ? remote.id : null,
    remote_address_group_id: remote.kind === 'address-group' ? remote.id : null,
  };
}

function rangeFields({ selector }: ServiceMeaning): [number | null, number | null] {
  if (selector.kind === 'icmp') return [selector.type, selector.code];
  if (selector.kind === 'all' || selector.portGroupId !== null) return [null, null];
  const [only, ...others] = selector.ports;
  return only && others.length === 0 ? [only.min, only.max] : [null, null];
}
