import { collectDefaultMetrics, Counter, Gauge, Histogram, Registry } from 'prom-client';

import type { Readings, RunningEnforcement } from '@/lib/backends/types';
import type { StatusSummary } from '@/lib/db/status-question';

const ENFORCE_BUCKETS = [0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 300];
const REQUEST_BUCKETS = [0.005, 0.025, 0.1, 0.5, 2.5, 10];
/** Node accepts some thirty more, with which anyone could multiply the series. */
const METHODS = new Set(['GET', 'HEAD', 'POST', 'PUT', 'PATCH', 'DELETE']);

/** Every label comes from a fixed list of ours, never from a tenant or a URL. */
export interface Metrics {
  countRequest(request: { method: string; route: string; status: number }, seconds: number): void;
  scrape(): Promise<{ contentType: string; text: string }>;
}

interface GaugeSource {
  name: string;
  help: string;
  label?: string;
  /** One value, or one for each value of the label. */
  read(readings: Readings, summary: StatusSummary): number | Record<string, number>;
}

const GAUGES: readonly GaugeSource[] = [
  {
    name: 'portcullis_pending_changes',
    help: 'Saved writes that have not reached OVN, or an agent that needs them.',
    label: 'backend',
    read: ({ ovn, agents }) => ({ ovn: ovn.pendingWrites, agents: agents.pendingWrites }),
  },
  {
    name: 'portcullis_leader',
    help: '1 on the server that writes to OVN.',
    read: ({ ovn }) => Number(ovn.isLeader),
  },
  {
    name: 'portcullis_ovn_connected',
    help: "1 while this one of OVN's databases is connected. Absent if it is not configured.",
    label: 'database',
    read: ({ health: { northbound, southbound } }) =>
      Object.fromEntries(
        Object.entries({ northbound, southbound })
          .filter(([, state]) => state !== 'not_configured')
          .map(([name, state]) => [name, Number(state === 'connected')]),
      ),
  },
  {
    name: 'portcullis_enforcement_problem',
    help: '1 while changes are not reaching the switches, or any object has failed or is stalled.',
    read: ({ health }, { failed, stalled }) =>
      Number(health.problem !== null || failed.count + stalled.count > 0),
  },
  {
    name: 'portcullis_troubled_objects',
    help: 'Objects whose status is failed, or that wait for a chassis or an agent that has stopped.',
    label: 'state',
    read: (_, { failed, stalled }) => ({ failed: failed.count, stalled: stalled.count }),
  },
  {
    name: 'portcullis_agents',
    help: 'Hosts, by whether their agent is reporting to any server.',
    label: 'state',
    read: ({ agents: { live, silent } }) => ({ live, silent }),
  },
];

let processRegistry: Registry | undefined;

/** Its observers wake the process 100 times a second and cannot be stopped, so the first scrape starts them. */
function processMetrics(): Registry {
  if (!processRegistry) collectDefaultMetrics({ register: (processRegistry = new Registry()) });
  return processRegistry;
}

/** A scrape reads only memory, so it is answered while the database is away. */
export function createMetrics(enforcement: RunningEnforcement): Metrics {
  const registry = new Registry();
  const registers = [registry];

  const gauges = GAUGES.map(({ name, help, label, read }) => ({
    gauge: new Gauge({ name, help, labelNames: label ? [label] : [], registers }),
    read,
  }));
  const repairs = new Counter({
    name: 'portcullis_drift_repairs_total',
    help: 'Transactions with which this server put back rows that something else changed in OVN.',
    registers,
  });
  const timeToEnforce = new Histogram({
    name: 'portcullis_time_to_enforce_seconds',
    help: 'From a saved write until all that it changed reads as enforced.',
    buckets: ENFORCE_BUCKETS,
    registers,
  });
  const requests = new Counter({
    name: 'portcullis_http_requests_total',
    help: 'Requests that have ended, by the template of their route.',
    labelNames: ['method', 'route', 'status'],
    registers,
  });
  const durations = new Histogram({
    name: 'portcullis_http_request_duration_seconds',
    help: 'From the arrival of a request to the end of its reply.',
    labelNames: ['method', 'route'],
    buckets: REQUEST_BUCKETS,
    registers,
  });
  enforcement.onEnforced((seconds) => timeToEnforce.observe(seconds));

  return {
    countRequest({ method: given, route, status }, seconds) {
      const method = METHODS.has(given) ? given : 'other';
      requests.inc({ method, route, status });
      durations.observe({ method, route }, seconds);
    },
    async scrape() {
      const summary = await enforcement.summary();
      const readings = enforcement.readings();
      for (const { gauge, read } of gauges) {
        const value = read(readings, summary);
        if (typeof value === 'number') gauge.set(value);
        else for (const [label, each] of Object.entries(value)) gauge.labels(label).set(each);
      }
      repairs.reset();
      repairs.inc(readings.ovn.driftRepairs);
      const all = Registry.merge([processMetrics(), registry]);
      return { contentType: all.contentType, text: await all.metrics() };
    },
  };
}
