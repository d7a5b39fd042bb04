import assert from 'node:assert/strict';

import type { Lab } from '@/lib/lab';

import { isOurs, readNorthbound } from './northbound';
import { BRIDGE } from './populate';
import type { Ids } from './writes';

const COOKIE = 'cookie=0x7';

export async function readFlows(lab: Lab, ...filter: string[]) {
  const flows = await lab.run('ovs-ofctl', '--no-stats', 'dump-flows', BRIDGE, ...filter);
  // The output comes trimmed, so whichever flow the switch lists first has lost its indent.
  return flows
    .split('\n')
    .map((line) => line.trim())
    .filter(Boolean)
    .sort();
}

/** Rows and flows of someone else's, which must come through every round as they are. */
export function foreignState(lab: Lab, ids: Ids) {
  const read = async () => ({
    rows: (await readNorthbound(lab)).filter((row) => !isOurs(row)),
    flows: await readFlows(lab, `${COOKIE}/-1`),
  });
  let planted: Awaited<ReturnType<typeof read>> | undefined;

  /** Named as ours are. One port is on a switch of ours, which must keep holding it. */
  async function plantRows() {
    const commands = [
      'ls-add portcullis-theirs',
      'lsp-add portcullis-theirs their-port',
      'pg-add pg_theirs their-port',
      'acl-add pg_theirs to-lport 1002 ip4 allow-related',
      'create Address_Set name=sg_theirs_ip4 addresses=198.51.100.1',
      'create DHCP_Options cidr=10.1.0.0/24',
      `lsp-add portcullis-${ids.ovn} their-lodger`,
    ];
    await lab.nbctl(...commands.flatMap((command) => ['--', ...command.split(' ')]));
    planted = await read();
    assert.equal(planted.rows.length, commands.length, "Someone else's row was deleted at once.");
  }

  return {
    async plantFlows() {
      await lab.run('ovs-ofctl', 'add-flow', BRIDGE, `${COOKIE},priority=0,actions=NORMAL`);
      await lab.run(
        'ovs-ofctl',
        'add-flow',
        BRIDGE,
        `${COOKIE},priority=5,in_port=999,actions=drop`,
      );
    },
    /** Plants the rows if there are none yet. */
    async check() {
      if (planted) assert.deepEqual(await read(), planted);
      else await plantRows();
    },
    /** After a wipe, which takes everyone's rows. */
    forget() {
      planted = undefined;
    },
  };
}
