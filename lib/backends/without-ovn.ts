import { NO_FOREIGN_PORTS } from '@/lib/model/foreign-ports';

import type { BackendParts, OvnBackend } from './types';

const NO_SWITCH = 'Nothing is enforced: no switch is configured. Changes are only saved.';
const NOT_PLACED = 'No interface that it affects is on a host with an agent, and there is no OVN.';

export function withoutOvn({ notify }: BackendParts, hasHosts: () => boolean): OvnBackend {
  return {
    activeInterfaces: new Set(),
    health: () => ({
      northbound: 'not_configured',
      southbound: 'not_configured',
      problem: hasHosts() ? null : NO_SWITCH,
    }),
    foreignPorts: NO_FOREIGN_PORTS,
    ports: {
      locate: () => new Map(),
      onMove: () => {},
      installed: () => new Map(),
      awaitedSweeps: () => new Map(),
      affectedBy: () => () => false,
    },
    chassis: () => [],
    unstoredWithdrawals: () => [],
    departedChassis: () => [],
    findings(subjects) {
      const reason = hasHosts() ? NOT_PLACED : NO_SWITCH;
      return subjects.map(() => ({
        status: { state: 'no_switch', reason, confirmed: [], lagging: [] },
        share: 'none',
        isStuck: true,
      }));
    },
    keys: () => [],
    readings: () => ({ isLeader: false, pendingWrites: 0, driftRepairs: 0 }),
    start: async () => {},
    wake: notify,
    close: async () => {},
  };
}
