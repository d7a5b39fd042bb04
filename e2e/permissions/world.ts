import { randomUUID } from 'node:crypto';

import { startCli, temporaryFolder } from '../support/cli';
import { Client, type Json } from '../support/client';
import { startPostgres } from '../support/postgres';
import { Caller, type Role } from './caller';
import { openLedger } from './ledger';

export type World = Awaited<ReturnType<typeof startWorld>>;

/** One of the two projects. */
export class Side {
  /** Objects that stay, by Neutron's singular. Rows may change them, but not delete them. */
  readonly has: Record<string, Json> = {};
  /** What this side shares with the other, which uses it. */
  readonly shares: Record<string, Json> = {};

  constructor(
    private readonly caller: Caller,
    /** Put it in every name and description that the other side must not see. */
    readonly secret: string,
    /** The first two octets of every address that the other side must not see. */
    readonly net: string,
  ) {}

  get projectId() {
    return this.caller.account.projectId;
  }

  get userId() {
    return this.caller.account.userId;
  }

  get member() {
    return this.caller.client;
  }

  /** A new object, with whatever it must stand on. */
  async make(name: string, attributes: object = {}): Promise<Json> {
    return this.member.create(name, { ...(await this.draft(name)), ...attributes });
  }

  /** What a create of that collection takes. */
  async draft(name: string): Promise<object> {
    const named = { name: this.secret, description: this.secret };
    switch (name) {
      case 'security_group_rule': {
        const security_group_id = this.has.security_group.id;
        const remote = { direction: 'ingress', protocol: 'tcp', remote_ip_prefix: this.address() };
        return { security_group_id, ...remote, description: this.secret };
      }
      case 'subnet': {
        const network_id = (await this.make('network')).id;
        return { ...named, network_id, cidr: `${this.net}.0.0/24`, ip_version: 4 };
      }
      case 'port':
        return { ...named, network_id: this.has.subnet.network_id };
      default:
        return named;
    }
  }

  /** A secret address that has not been given before. */
  address() {
    const count = next();
    return `${this.net}.${1 + (count >> 8)}.${count & 255}/32`;
  }
}

let counter = 0;

/** A number that has not been given before, small enough for a port. */
export function next() {
  return ++counter;
}

export function uniqueName() {
  return `name-${randomUUID().slice(0, 8)}`;
}

/** The built server on PostgreSQL, with two projects and a caller for each role. */
export async function startWorld() {
  const [postgres, folder] = await Promise.all([startPostgres(), temporaryFolder()]);
  const databaseUrl = await postgres.createMigratedDatabase();
  const server = await startCli(['serve', '--data', folder.dir], { DATABASE_URL: databaseUrl });
  const admin = await Client.signIn(server.url, 'admin', 'admin');
  const [member, outsider] = await Promise.all([admin.addAccount(), admin.addAccount()]);
  const callers: Record<Role, Caller> = {
    anonymous: new Caller('anonymous', new Client(server.url)),
    reader: new Caller('reader', await admin.addAccount('reader', member.account)),
    member: new Caller('member', member),
    outsider: new Caller('outsider', outsider),
    admin: new Caller('admin', admin),
  };
  await Promise.all(Object.values(callers).map((caller) => caller.session()));
  const quota = { security_group: -1, port_group: -1, network: -1, subnet: -1 };
  await admin.ok('PUT', `/v2.0/quotas/${member.projectId}`, { quota });
  const ledger = await openLedger(databaseUrl);

  return {
    callers,
    ledger,
    home: new Side(callers.member, 'secret-of-home', '10.111'),
    away: new Side(callers.outsider, 'secret-of-away', '10.222'),
    get admin() {
      return callers.admin.client;
    },
    async stop() {
      await ledger.close();
      await server.stop();
      await Promise.all([postgres.stop(), folder.remove()]);
    },
  };
}
