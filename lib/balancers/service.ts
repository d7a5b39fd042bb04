import { NLB_ANNOTATIONS as NLB } from './annotation-names';
import {
  asCidrs,
  choiceOf,
  cidrsOf,
  flagOf,
  refuseMisspelt,
  sourcesOf,
  type Stated,
  textOf,
} from './annotations';
import { refuse } from './fault';
import {
  chooseGroups,
  frontendRules,
  NOT_DUAL_STACK,
  noteIdleRestrictions,
  noteUnusedClients,
} from './groups';
import { placeIn, qualified, type Service } from './kinds';
import { frontendName } from './names';
import { TARGET_TYPES, type TargetType } from './settings';
import { type Backend, needsOf } from './targets';
import type { Context, Frontend, Listener, Plan } from './types';

export const NLB_CLASS = 'service.k8s.aws/nlb';

export function isNlb(service: Service): boolean {
  const { loadBalancerClass } = service.spec;
  if (loadBalancerClass !== undefined) return loadBalancerClass === NLB_CLASS;
  const type = textOf(service, NLB.type)?.value;
  return type === 'nlb-ip' || (type === 'external' && !!textOf(service, NLB.targetType));
}

/** It asks for a balancer, but of some other controller. */
export function isOthersBalancer(service: Service): boolean {
  return service.spec.type === 'LoadBalancer' && !isNlb(service);
}

export function planService(context: Context, service: Service): Plan {
  refuseMisspelt(service);
  noteIdleRestrictions(context, service);
  const legacy = flagOf(service, NLB.withoutGroups);
  if (legacy?.value) refuse(legacy, 'a load balancer without security groups is not supported');

  const backends = backendsOf(context, service);
  const listeners = backends.map(({ protocol, port }) => ({ protocol, port: port.port }));
  const groups = chooseGroups(context, [service], NLB);
  const needs = backends.flatMap((backend) => needsOf(context, backend));
  return {
    balancer: {
      ...groups,
      name: qualified(service),
      type: 'nlb',
      listeners,
      frontend: frontendOf(context, service, listeners, groups.ownGroups.length > 0),
    },
    needs: groups.backend === 'none' ? [] : needs,
  };
}

function frontendOf(
  context: Context,
  service: Service,
  listeners: readonly Listener[],
  hasOwnGroups: boolean,
): Frontend | undefined {
  const isDual = choiceOf(service, NLB.addressType, ['ipv4', 'dualstack'])?.value === 'dualstack';
  const clients = { cidrs: rangesOf(service), prefixLists: sourcesOf(service, NLB.prefixLists) };
  if (hasOwnGroups) {
    noteUnusedClients(context, [clients]);
    return undefined;
  }
  const ipv6 = clients.cidrs?.value.find((cidr) => cidr.includes(':'));
  if (clients.cidrs && ipv6 && !isDual) {
    refuse(clients.cidrs, `${ipv6} is an IPv6 source, and ${NOT_DUAL_STACK}`);
  }
  const open = listeners.map((listener) => ({ ...listener, ...clients }));
  const place = placeIn(service, 'spec', 'ports');
  const rules = frontendRules(context, open, isDual ? [4, 6] : [4], place);
  return { ...frontendName(context, service), rules };
}

function rangesOf(service: Service): Stated<string[]> | undefined {
  const value = service.spec.loadBalancerSourceRanges;
  if (value.length === 0) return cidrsOf(service, NLB.sources);
  return asCidrs({ ...placeIn(service, 'spec', 'loadBalancerSourceRanges'), value });
}

function backendsOf(context: Context, service: Service): Backend[] {
  const { ports } = service.spec;
  if (ports.length === 0) refuse(placeIn(service, 'spec', 'ports'), 'must list at least one port');
  const targetType =
    textOf(service, NLB.type)?.value === 'nlb-ip'
      ? 'ip'
      : (choiceOf(service, NLB.targetType, TARGET_TYPES)?.value ??
        context.settings.default_target_type);
  const healthPort = textOf(service, NLB.healthPort) ?? localHealthPort(service, targetType);
  const nodeLabels = textOf(service, NLB.nodeLabels);

  return ports.map((port, index) => {
    const place = placeIn(service, 'spec', 'ports', index);
    if (port.protocol === 'SCTP') refuse(place, 'a load balancer listens on TCP or UDP, not SCTP');
    const protocol = port.protocol === 'UDP' ? 'udp' : 'tcp';
    return { service, port, protocol, targetType, healthPort, nodeLabels, place };
  });
}

/** Under the policy Local, a node answers on a port of its own whether it has a pod. */
function localHealthPort(service: Service, targetType: TargetType): Stated<string> | undefined {
  const { externalTrafficPolicy, healthCheckNodePort } = service.spec;
  if (targetType !== 'instance' || externalTrafficPolicy !== 'Local') return undefined;
  const place = placeIn(service, 'spec', 'healthCheckNodePort');
  const port = healthCheckNodePort ?? refuse(place, 'is needed with externalTrafficPolicy: Local');
  return { ...place, value: String(port) };
}
