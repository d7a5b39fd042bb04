import { isServiceError } from '@/lib/model/errors';
import { DHCP, DHCPV6 } from '@/lib/policy/dhcp';
import { isAdvertisement } from '@/lib/policy/explain/packet';
import type { SwitchProbe } from '@/lib/policy/explain/probe';
import { formatAddress } from '@/lib/policy/prefix';

import type { Agents, Sent } from '../agent-types';
import { noTrace, type Trace, type Tracer } from '../tracer';

/** Asks the agent of an interface that is on a host, and `otherwise` for any other. */
export function agentTracer(agents: Agents, otherwise: Tracer): Tracer {
  return {
    async trace(interfaceId, probe) {
      try {
        const sent = (await agents.sent([interfaceId])).get(interfaceId);
        return await (sent ? ask(agents, sent, probe) : otherwise.trace(interfaceId, probe));
      } catch (error) {
        const isAway = isServiceError(error) && error.code === 'ServiceUnavailable';
        return noTrace(isAway ? error.message : "The host's agent gave no trace.", String(error));
      }
    },
  };
}

async function ask(agents: Agents, { hostId, object }: Sent, probe: SwitchProbe): Promise<Trace> {
  if (!object || object.guard.kind === 'open')
    return noTrace('It has no flows on its host to trace.');
  const { direction, source, destination, service } = probe;
  const [remote, local] = direction === 'ingress' ? [source, destination] : [destination, source];
  const isAdvertised = direction === 'egress' && isAdvertisement(remote.family, service);
  if (isAdvertised || [DHCP, DHCPV6].some(({ client }) => client === probe.sourcePort)) {
    return noTrace('An agent cannot trace a DHCP request or a neighbour advertisement.');
  }
  const packet = {
    direction,
    protocol: service.protocol,
    remoteIp: formatAddress(remote),
    localIp: formatAddress(local),
    ...('type' in service
      ? { icmpType: service.type, icmpCode: service.code }
      : { port: service.port }),
  };
  const { verdict, lines } = await agents.ask(hostId, { type: 'trace', name: object.name, packet });
  const text = lines.join('\n');
  return verdict
    ? { verdict, tool: 'ofproto/trace', text }
    : noTrace('The agent gave no verdict.', text);
}
