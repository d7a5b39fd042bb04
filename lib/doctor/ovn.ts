import { areReportsOff, REPORTS_OFF, TURN_REPORTS_ON } from '@/lib/backends/ovn/global-options';
import { globalRow, NORTHBOUND_TABLES, type NorthboundClient } from '@/lib/backends/ovn/northbound';
import { REACH } from '@/lib/backends/ovn/sequence';
import { SOUTHBOUND_TABLES } from '@/lib/backends/ovn/southbound';
import type { OvnSettings } from '@/lib/model/settings';
import type { OvsdbClient } from '@/lib/ovsdb';

import { type Check, comesTrue, fault, ok, warning } from './check';
import { checkConnection, checkTlsFiles } from './ovn-connection';

type SouthboundClient = OvsdbClient<typeof SOUTHBOUND_TABLES>;

/** All that needs no database of ours. The caller closes `northbound`. */
export async function checkOvn(
  settings: OvnSettings,
  patienceMs: number,
): Promise<{ checks: Check[]; northbound?: NorthboundClient }> {
  const { check: files, tls } = checkTlsFiles(settings);
  if (files?.state === 'fault') return { checks: [files] };

  const { northbound, southbound } = settings;
  const [north, south] = await Promise.all([
    checkConnection(
      'northbound',
      { remote: northbound, database: 'OVN_Northbound', tables: NORTHBOUND_TABLES, tls },
      patienceMs,
    ),
    southbound === undefined
      ? undefined
      : checkConnection(
          'southbound',
          { remote: southbound, database: 'OVN_Southbound', tables: SOUTHBOUND_TABLES, tls },
          patienceMs,
        ),
  ]);
  const progress = await Promise.all([
    north.client && checkNorthd(north.client, patienceMs),
    south?.client && checkChassis(south.client, patienceMs),
  ]);
  south?.client?.close();
  const blind = warning(
    'southbound',
    'None is given, so status stops at applied.',
    'Add --ovn-sb.',
  );
  const checks = [files, north.check, south?.check ?? blind, ...progress];
  return { checks: checks.flatMap((check) => check ?? []), northbound: north.client };
}

async function checkNorthd(client: NorthboundClient, patienceMs: number): Promise<Check> {
  const issued = globalRow(client)?.nb_cfg ?? 0;
  const translated = (): number => globalRow(client)?.sb_cfg ?? -1;
  if (await comesTrue(patienceMs, () => hasReached(translated(), issued))) {
    return ok('ovn-northd', 'It has translated every change so far.');
  }
  return fault(
    'ovn-northd',
    `It is at sb_cfg ${translated()} of ${issued}, so newer changes reach no chassis.`,
    'See that it is running, is not paused, and reaches both databases.',
  );
}

async function checkChassis(client: SouthboundClient, patienceMs: number): Promise<Check> {
  const [global] = client.table('SB_Global').values();
  const newest = global?.nb_cfg ?? 0;
  const names = [...client.table('Chassis').values()].map(({ name }) => name).sort();
  if (names.length === 0) {
    const mend = 'Start ovn-controller on each hypervisor, with ovn-remote set to this database.';
    return warning('chassis', 'None is registered, so OVN enforces nothing.', mend);
  }
  if (areReportsOff(global?.options)) return fault('chassis', REPORTS_OFF, TURN_REPORTS_ON);
  const lagging = (): string[] => {
    const reports = [...client.table('Chassis_Private').values()];
    const current = reports.filter(({ nb_cfg }) => hasReached(nb_cfg, newest));
    return names.filter((name) => !current.some((report) => report.name === name));
  };
  if (await comesTrue(patienceMs, () => lagging().length === 0)) {
    return ok('chassis', `Every change is installed on ${names.length} of ${names.length}.`);
  }
  return fault(
    'chassis',
    `Still on older rules: ${lagging().join(', ')}.`,
    'Restart ovn-controller there. Remove a host that is gone with "ovn-sbctl chassis-del", and then retire it.',
  );
}

/** A number far ahead is from before the count went back. */
function hasReached(reported: number, wanted: number): boolean {
  return reported >= wanted && reported <= wanted + REACH;
}
