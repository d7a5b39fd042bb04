import { z } from 'zod';

import { groupBy } from '@/lib/policy/group-by';
import { quoted } from '@/lib/policy/parsed';
import { isPort } from '@/lib/policy/port-set';

import { ALB_ANNOTATIONS as ALB } from './annotation-names';
import { agreed, choiceOf, jsonOf, refuseMisspelt, type Stated, textOf } from './annotations';
import {
  clientsOf,
  groupNameOf,
  hasCertificate,
  type Known,
  noteOverruled,
  paramOf,
} from './class-params';
import { ADDRESS_TYPES, SCHEMES } from './cluster-kinds';
import { dangling, refuse } from './fault';
import {
  chooseGroups,
  type Clients,
  frontendRules,
  noteIdleRestrictions,
  noteUnusedClients,
} from './groups';
import { routesOf } from './ingress-backends';
import { type Ingress, keyOf, placeIn, qualified } from './kinds';
import { frontendName, ingressGroupFrontendName } from './names';
import { TARGET_TYPES } from './settings';
import { needsOf, serviceNamed } from './targets';
import type { Context, Listener, Need, Plan } from './types';

type Members = readonly [Ingress, ...Ingress[]];

const MOST_ORDER = 1000;

const listenPorts = z.array(z.record(z.string(), z.unknown()));

export function groupOf(ingress: Ingress): string | undefined {
  const name = groupNameOf(ingress);
  if (!name || /^[a-z\d]([a-z\d.-]{0,61}[a-z\d])?$/.test(name.value)) return name?.value;
  const rule = 'at most 63 of a-z, 0-9, "-" and ".", with a letter or digit at each end';
  return refuse(name, `${quoted(name.value)} is not a group's name: ${rule}`);
}

/** Plans the balancer of one Ingress, or of all the members of an ingress group. */
export function planIngresses(context: Context, unordered: Members): Plan {
  const members = inOrder(unordered);
  const [first] = members;
  members.forEach(refuseMisspelt);
  for (const member of members) {
    noteIdleRestrictions(context, member);
    noteOverruled(context, member);
  }
  agreed(
    members.map((each) => paramOf(context, each, 'scheme') ?? choiceOf(each, ALB.scheme, SCHEMES)),
  );
  const addressType = agreed(
    members.map(
      (each) =>
        paramOf(context, each, 'ipAddressType') ?? choiceOf(each, ALB.addressType, ADDRESS_TYPES),
    ),
  );
  const families = addressType?.value.startsWith('dualstack') ? ([4, 6] as const) : ([4] as const);

  const listeners = mergeListeners(context, members);
  const groups = chooseGroups(context, members, ALB);
  const isGenerated = groups.ownGroups.length === 0;
  if (!isGenerated) noteUnusedClients(context, listeners);
  const needs = members.flatMap((member) => backendNeeds(context, member));
  const group = groupOf(first);
  return {
    balancer: {
      ...groups,
      name: group ?? qualified(first),
      type: 'alb',
      listeners: listeners.map(({ protocol, port }) => ({ protocol, port })),
      frontend: isGenerated
        ? {
            ...(group ? ingressGroupFrontendName(context, group) : frontendName(context, first)),
            rules: frontendRules(context, listeners, families, placeIn(first, 'metadata')),
          }
        : undefined,
    },
    needs: groups.backend === 'none' ? [] : needs,
  };
}

function inOrder(members: Members): Members {
  const ordered = members
    .map((member) => ({ member, order: orderOf(member), name: qualified(member) }))
    .sort((a, b) => a.order - b.order || (a.name < b.name ? -1 : 1));
  return ordered.map(({ member }) => member) as [Ingress, ...Ingress[]];
}

function orderOf(ingress: Ingress): number {
  const order = textOf(ingress, ALB.groupOrder);
  if (!order) return 0;
  const number = /^[-+]?\d+$/.test(order.value) ? Number(order.value) : NaN;
  if (Math.abs(number) <= MOST_ORDER) return number;
  return refuse(order, `must be a whole number from -${MOST_ORDER} to ${MOST_ORDER}`);
}

/** A member that states no sources has those of the others, on the ports that it shares. */
function mergeListeners(context: Context, members: Members): (Listener & Clients)[] {
  const declared = members.flatMap((member) => {
    const clients = clientsOf(context, member);
    return listenersOf(context, member).map((listener) => ({ ...listener, ...clients }));
  });
  return [...groupBy(declared, ({ port }) => port)]
    .sort(([a], [b]) => a - b)
    .map(([port, same]) => {
      const column = <Key extends keyof (typeof same)[0]>(key: Key) => same.map((at) => at[key]);
      agreed(column('scheme'), `protocols conflict on port ${port}`);
      return {
        protocol: 'tcp',
        port,
        cidrs: agreed(column('cidrs'), `sources conflict on port ${port}`),
        prefixLists: agreed(column('prefixLists'), `prefix lists conflict on port ${port}`),
      };
    });
}

export function listenersOf(
  known: Known,
  ingress: Ingress,
): { port: number; scheme: Stated<string> }[] {
  const text = textOf(ingress, ALB.listeners);
  if (!text) {
    const [value, port] = hasCertificate(known, ingress) ? ['HTTPS', 443] : ['HTTP', 80];
    return [{ port, scheme: { ...placeIn(ingress, 'metadata', 'annotations'), value } }];
  }
  const entries = listenPorts.safeParse(jsonOf(text)).data?.flatMap(Object.entries);
  if (!entries?.length) refuse(text, 'must list at least one listener, as in [{"HTTP": 80}]');
  return entries.map(([value, port]) => {
    if (!/^HTTPS?$/.test(value))
      refuse(text, `the protocol is HTTP or HTTPS, not ${quoted(value)}`);
    if (typeof port === 'number' && isPort(port)) return { port, scheme: { ...text, value } };
    return refuse(text, `${quoted(JSON.stringify(port))} is not a port from 1 to 65535`);
  });
}

/** An annotation on the backend Service beats the Ingress's own, and the class beats both. */
function backendNeeds(context: Context, ingress: Ingress): Need[] {
  return routesOf(ingress, context.notify).flatMap(({ port: wanted, place, ...route }) => {
    const service = serviceNamed(context, route.service, place);
    if (!service) return [];
    const port = service.spec.ports.find(
      ({ name, port, protocol }) => protocol === 'TCP' && (wanted === port || wanted === name),
    );
    if (!port) {
      context.notify(
        dangling(place, `${keyOf(service)} has no TCP port ${quoted(String(wanted))}`),
      );
      return [];
    }
    const targetType =
      paramOf(context, ingress, 'targetType') ??
      choiceOf(service, ALB.targetType, TARGET_TYPES) ??
      choiceOf(ingress, ALB.targetType, TARGET_TYPES);
    return needsOf(context, {
      service,
      port,
      protocol: 'tcp',
      targetType: targetType?.value ?? context.settings.default_target_type,
      healthPort: textOf(service, ALB.healthPort) ?? textOf(ingress, ALB.healthPort),
      nodeLabels: textOf(service, ALB.nodeLabels) ?? textOf(ingress, ALB.nodeLabels),
      place,
    });
  });
}
