import { createHash } from 'node:crypto';

import { type Pin, readPin, withoutRetired } from '@/lib/formats/port-claims';
import type { ForeignPort, Sighting } from '@/lib/model/foreign-ports';
import type { Adoption, ShownPort, StoredAdoption } from '@/lib/model/schemas/adoption';
import type { Parsed } from '@/lib/policy/parsed';

/** The pin that the port's own rows suggest. `adoption` is its present one, if it has one. */
export function suggestedPin(port: ForeignPort, adoption?: StoredAdoption): Parsed<Pin> {
  const claims = { before: adoption?.claims ?? [], now: port.claims };
  return readPin(port.claims, withoutRetired(port.portSecurity, claims));
}

/** Of all that an operator weighs before adopting it. */
export function versionOf(port: ForeignPort): string {
  const facts = [port.switch.id, port.claims, port.portSecurity.toSorted(), port.acls()];
  return createHash('sha256').update(JSON.stringify(facts)).digest('base64url').slice(0, 16);
}

export function presentPort(port: ForeignPort, adoption?: StoredAdoption): ShownPort {
  const pin = port.obstacle ? undefined : suggestedPin(port, adoption);
  return {
    name: port.name,
    host: port.host || null,
    switch: port.switch.name || port.switch.id,
    addresses: [...port.claims],
    port_security: port.portSecurity.toSorted(),
    pin: pin?.ok ? pin.value : null,
    needs_addresses: pin && !pin.ok ? pin.message : null,
    obstacle: port.obstacle ?? null,
    foreign_acls: port.obstacle ? [] : [...port.acls()],
    warnings: port.obstacle ? [] : [...port.warnings()],
    version: versionOf(port),
  };
}

/** What the activity log keeps. */
export function recordOf(
  stored: StoredAdoption,
): Pick<Adoption, 'interface_id' | 'name' | 'host' | 'switch' | 'addresses'> {
  return {
    interface_id: stored.interface_id,
    name: stored.port_name,
    host: stored.host_name || null,
    switch: stored.switch_name || stored.switch_id,
    addresses: stored.claims,
  };
}

export function presentAdoption(
  stored: StoredAdoption & { interface: { name: string; project_id: string } },
  { condition, port }: Sighting,
): Adoption {
  return {
    ...recordOf(stored),
    interface_name: stored.interface.name,
    project_id: stored.interface.project_id,
    condition,
    port: port ? presentPort(port, stored) : null,
  };
}
