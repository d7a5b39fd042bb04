import { identitiesOf } from '@/lib/compile/openflow/identity';
import type { InstanceData } from '@/lib/formats/port-security/instance';
import { groupBy } from '@/lib/policy/group-by';
import {
  containsAddress,
  formatAddress,
  isHost,
  parseAddress,
  type Prefix,
  storedPrefix,
} from '@/lib/policy/prefix';

import type { Placement } from '../plan';

export interface Caller {
  /** The same for as long as the VM is, and never a later VM's. */
  identity: string;
  instance: InstanceData & { id: string };
  mac: string;
  /** Its own single addresses. */
  addresses: string[];
}

interface Pin {
  bridge: string;
  /** All that it may send from. */
  sources: Prefix[];
  /** Undefined unless it is enforced. */
  caller: Caller | undefined;
}

/** Says who is behind a source address, as far as the pins prove it. */
export class Callers {
  private readonly pins: Map<string, Pin[]>;

  constructor(placements: readonly Pick<Placement, 'object' | 'state'>[]) {
    this.pins = groupBy(placements.flatMap(pinOf), ({ bridge }) => bridge);
  }

  /**
   * A wider prefix or an address pair names nobody, since it may stand for machines behind the
   * guest. It still makes an address ambiguous, as does a pin whose TAP may come at any moment.
   */
  find(bridge: string, peer: string | undefined): Caller | undefined {
    const address = parseAddress(peer?.replace(/^::ffff:(?=\d+\.)/i, '') ?? '');
    if (!address) return undefined;
    const [pin, rival] = (this.pins.get(bridge) ?? []).filter(({ sources }) =>
      sources.some((prefix) => containsAddress(prefix, address)),
    );
    return !rival && pin?.caller?.addresses.includes(formatAddress(address))
      ? pin.caller
      : undefined;
  }
}

function pinOf({ object, state }: Pick<Placement, 'object' | 'state'>): Pin[] {
  const { origin, name, id, uid = id, bridge, guard } = object;
  if (guard.kind !== 'filter') return [];
  const { allowedMac: mac, allowedIps, allowedIp6 } = guard.policy;
  const instance = { ...object.instance, id: object.instance?.id ?? name };
  const caller = {
    identity: JSON.stringify([origin, uid, instance.id, mac]),
    instance,
    mac,
    addresses: [...allowedIps, ...allowedIp6].map(storedPrefix).filter(isHost).map(formatAddress),
  };
  const sources = identitiesOf(guard.policy).flatMap(({ addresses: at }) => [...at[4], ...at[6]]);
  return [{ bridge, sources, caller: state === 'enforced' ? caller : undefined }];
}
