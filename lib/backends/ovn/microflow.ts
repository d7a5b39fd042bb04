import type { Verdict } from '@/lib/policy/explain/judge';
import { isAdvertisement } from '@/lib/policy/explain/packet';
import type { SwitchProbe } from '@/lib/policy/explain/probe';
import { storedMac } from '@/lib/policy/mac';
import { formatAddress } from '@/lib/policy/prefix';
import { portProtocol } from '@/lib/policy/protocol';

/** The port by which a traced packet enters from outside. It exists only for ovn-trace. */
export const OUTSIDE_PORT = 'portcullis-outside';

/** Locally administered, and no interface's unless someone chooses it. */
const OUTSIDE_MAC = '02:70:6f:72:74:63';

/** Every term is printed from a typed value, but for the port's name, which is quoted as OVN reads it. */
export function microflowOf(portName: string, probe: SwitchProbe): string {
  const { direction, source, destination, service } = probe;
  const mac = storedMac(probe.mac);
  const [inport, from, to] =
    direction === 'ingress' ? [OUTSIDE_PORT, OUTSIDE_MAC, mac] : [portName, mac, OUTSIDE_MAC];
  return [
    `inport == ${JSON.stringify(inport)}`,
    `eth.src == ${from}`,
    `eth.dst == ${to}`,
    `ip${source.family}.src == ${formatAddress(source)}`,
    `ip${source.family}.dst == ${formatAddress(destination)}`,
    'ip.ttl == 255',
    `ip.proto == ${service.protocol}`,
    ...serviceTerms(probe),
  ].join(' && ');
}

function serviceTerms({ service, source, sourcePort }: SwitchProbe): string[] {
  if ('type' in service) {
    const { family } = source;
    const terms = [
      `icmp${family}.type == ${service.type}`,
      `icmp${family}.code == ${service.code}`,
    ];
    const advertises = isAdvertisement(family, service) && service.code === 0;
    // Port security lets a guest advertise only an address of its own.
    return advertises ? [...terms, `nd.target == ${formatAddress(source)}`] : terms;
  }
  const name = portProtocol(service.protocol);
  return name ? [`${name}.src == ${sourcePort}`, `${name}.dst == ${service.port}`] : [];
}

/**
 * Reads a detailed trace; undefined if it is none. A packet has left its sender once the switch
 * looks for its receiver or answers it. What a receiver then does with it is another question.
 */
export function verdictOf(
  text: string,
  portName: string,
  { direction }: SwitchProbe,
): Verdict | undefined {
  if (!/^ *\d+\. ls_in_/m.test(text)) return undefined;
  const passed =
    direction === 'ingress'
      ? text.includes(`/* output to "${portName}", type`)
      : /^ *\d+\. ls_in_(l2_lkup|arp_rsp|dhcp_response) /m.test(text);
  return passed ? 'allow' : 'drop';
}
