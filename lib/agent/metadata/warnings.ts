import type { Listener } from '@/lib/formats/metadata-listener';

import type { Outcome } from '../reconciler';
import type { Callers } from './callers';

export const TOKENS_WARNING =
  'Metadata tokens are required. cloud-init asks for one only if the machine UUID starts with ' +
  '"ec2"; any other guest waits about 240 s, and boots with no metadata.';

/** What an operator should know about the bridges that have a listener. */
export function metadataWarnings(
  listeners: readonly Listener[],
  { status, placements }: Outcome,
  callers: Callers,
): string[] {
  if (status.error) return [];
  return listeners.flatMap(({ bridge, address, namespace }) => {
    const [family, field] = address.includes(':')
      ? (['IPv6', 'allowedIp6'] as const)
      : (['IPv4', 'allowedIps'] as const);
    const ports = status.bridges.find(({ name }) => name === bridge)?.ports;
    if (!ports) return `Metadata: there is no bridge ${bridge}.`;
    const here = placements.filter(({ object }) => object.bridge === bridge);
    const held = new Set(here.flatMap((at) => (at.flows ? at.ports.map(({ name }) => name) : [])));
    const open = ports.flatMap(({ name, unguarded }) =>
      name === bridge || held.has(name) || unguarded === 'shut' ? [] : name,
    );
    const warnings = here.flatMap(({ object, state, policy }) => {
      const own = policy && state === 'enforced' ? policy[field] : [];
      if (own.length === 0 || own.some((at) => callers.find(bridge, at.split('/')[0]))) return [];
      return `Metadata: ${object.name} is not served over ${family}, since no single address is its alone.`;
    });
    // A namespace needs one port of its own.
    if (open.length > (namespace ? 1 : 0)) {
      warnings.push(
        `Metadata: ${bridge} has unguarded ports (${open.join(', ')}). They are not served, ` +
          'but could pose as the listener.',
      );
    }
    return warnings;
  });
}
