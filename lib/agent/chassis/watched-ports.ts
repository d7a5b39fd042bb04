import { storedPrefix } from '@/lib/policy/prefix';
import { remembered } from '@/lib/policy/remembered';

import type { Conntrack } from '../conntrack/conntrack';
import type { Connection } from '../conntrack/conntrack-entry';
import { isForbidden } from '../conntrack/forbidden';
import type { WatchedPort } from '../traffic/types';
import type { IntegrationBridge } from './integration-bridge';
import type { OrderedPort, Orders } from './orders';

const addressesOf = remembered(({ addresses }: OrderedPort) => addresses.map(storedPrefix));

/** A chassis's ports as the traffic watcher needs them. */
export class WatchedPorts {
  private ports: Orders['ports'] = new Map();
  /** The ports whose logging ACLs have been installed. A later change of their rules leaves those in place. */
  private showingDrops = new Set<string>();
  private readonly toTurn = new Map<string, { zone: number; connections: Connection[] }>();

  constructor(private readonly onTurn: () => void) {}

  take({ ports }: Orders): void {
    this.ports = ports;
    const showing = [...ports.values()].filter(
      ({ name, watch, ticket }) =>
        watch?.showsDrops && (ticket !== null || this.showingDrops.has(name)),
    );
    this.showingDrops = new Set(showing.map(({ name }) => name));
  }

  on(bridge: IntegrationBridge): WatchedPort[] {
    return [...this.ports.values()].flatMap((port) => {
      const { name, watch, ticket, version } = port;
      const zone = bridge.ports.get(name)?.zone;
      if (!watch || !zone) return [];
      return {
        ...watch,
        zone,
        addresses: addressesOf(port),
        showsDrops: this.showingDrops.has(name),
        hasOperatorRules: port.operatorPolicies !== undefined,
        version: ticket === null ? undefined : version,
        turn: async (connections) => {
          this.toTurn.set(name, { zone, connections });
          this.onTurn();
        },
      };
    });
  }

  /** OVN passes a turned connection whatever the rules say, so only those that they admit are. */
  async turn(conntrack: Conntrack): Promise<void> {
    for (const [name, { zone, connections }] of this.toTurn) {
      this.toTurn.delete(name);
      const { watch, policy, judgedBy } = this.ports.get(name) ?? {};
      const isKnown = policy || watch?.isMonitored;
      const admitted = connections.filter(
        (each) => isKnown && !(judgedBy && isForbidden({ ...each, isTurned: true }, judgedBy)),
      );
      await conntrack.turn(zone, admitted, 0);
    }
  }
}
