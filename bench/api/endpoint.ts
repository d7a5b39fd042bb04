import { once } from 'node:events';

import { type Change, OvsdbClient } from '@/lib/ovsdb';

/** A server that speaks Neutron's API, and the northbound database that it writes. */
export interface Endpoint {
  url: string;
  /** A project member's, as policy checks differ for an admin. */
  token?: string;
  /** Only to lift the project's quota. By default, `token`. */
  adminToken?: string;
  northbound: string;
  /** Its first process. Without it, memory is not measured. */
  pid?: number;
}

const TABLES = { ACL: { match: 'string' }, Logical_Switch_Port: { name: 'string' } } as const;
const PATIENCE_MS = 120_000;

/** Sees each northbound row that is added or changed, and says whether the work is now complete. */
export type Arrival = (change: Change<typeof TABLES>) => boolean;

export class Refusal extends Error {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}

export class Connection {
  private readonly monitor: OvsdbClient<typeof TABLES>;

  constructor(private readonly endpoint: Endpoint) {
    const remote = endpoint.northbound;
    this.monitor = new OvsdbClient({ remote, database: 'OVN_Northbound', tables: TABLES });
  }

  async open(): Promise<void> {
    this.monitor.start();
    const failure = once(this.monitor, 'connect-failed').then(([error]) => Promise.reject(error));
    await Promise.race([once(this.monitor, 'ready'), failure]);
  }

  close(): void {
    this.monitor.close();
  }

  callAsAdmin<Reply>(method: string, path: string, body?: object): Promise<Reply> {
    return this.call(method, path, body, this.endpoint.adminToken);
  }

  async call<Reply>(
    method: string,
    path: string,
    body?: object,
    token = this.endpoint.token,
  ): Promise<Reply> {
    const { url } = this.endpoint;
    const response = await fetch(`${url.replace(/\/(v2\.0\/?)?$/, '')}/v2.0${path}`, {
      method,
      headers: { 'content-type': 'application/json', ...(token && { 'x-auth-token': token }) },
      body: body && JSON.stringify(body),
      signal: AbortSignal.timeout(PATIENCE_MS),
    });
    const text = await response.text();
    if (response.ok) return (text && JSON.parse(text)) as Reply;
    throw new Refusal(response.status, `${method} ${path} gave ${response.status}: ${text}`);
  }

  /** The milliseconds from the start of `request` until the monitor shows its last row. */
  async timeUntil(hasArrived: Arrival, request: () => Promise<unknown>): Promise<number> {
    const { monitor } = this;
    let stop = (): void => {};
    const start = performance.now();
    const arrived = new Promise<number>((resolve, reject) => {
      const timer = setTimeout(reject, PATIENCE_MS, new Error('A change never reached OVN.'));
      const check = (changes: readonly Change<typeof TABLES>[]): void => {
        const written = changes.filter(({ kind }) => kind !== 'delete');
        if (written.some(hasArrived)) resolve(performance.now() - start);
      };
      monitor.on('update', check);
      stop = () => {
        clearTimeout(timer);
        monitor.off('update', check);
      };
    });
    const [time] = await Promise.all([arrived, request()]).finally(stop);
    return time;
  }
}

/** Complete once ACLs name the ports `count` times. One ACL may name several. */
export function aclsNaming(ports: readonly number[], count = ports.length): Arrival {
  const wanted = new Set(ports.map(String));
  const seen = new Set<string>();
  return (change) => {
    const words = change.table === 'ACL' ? change.row.match.split(/[\s{},()]+/) : [];
    for (const word of words) if (wanted.has(word)) seen.add(`${change.uuid} ${word}`);
    return seen.size === count;
  };
}

export const newSwitchPort: Arrival = ({ table, kind }) =>
  table === 'Logical_Switch_Port' && kind === 'insert';
