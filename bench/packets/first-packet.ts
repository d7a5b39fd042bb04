import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import path from 'node:path';
import { setTimeout } from 'node:timers/promises';

import type { Guest } from '@/lib/lab';
import { packageRoot } from '@/lib/package-root';

import { type Figure, milliseconds } from '../support/benchmark';
import { median } from '../support/measure';
import { only, times } from '../support/seed';
import { type Stage, untilEnforced } from './stage';

const KNOCK = path.join(packageRoot(), 'bench/packets/knock.py');
const WARM_UPS = 3;
const PORTS = times(WARM_UPS + 15, (index) => 7000 + index);

/** Opens one port after another, while a guest knocks on it. */
export async function timeFirstPacket(name: string, stage: Stage): Promise<Figure[]> {
  const group = await stage.member.create('security_group');
  const [sender, receiver] = [await stage.addGuest([group.id]), await stage.addGuest([group.id])];
  await receiver.listen({ udp: PORTS });

  const runs: { admitted: number; enforced: number }[] = [];
  for (const port of PORTS) {
    const { echoedAt } = await startKnocking(stage, sender, receiver, port);
    const savedAt = process.hrtime.bigint();
    const since = (moment: bigint): number => Number(moment - savedAt) / 1e6;
    await stage.member.addRule(group.id, { protocol: 'udp', ...only(port) });
    await untilEnforced(stage, { kind: 'security_group', id: group.id });
    const enforced = since(process.hrtime.bigint());
    const admitted = since(await echoedAt);
    assert(admitted > 0, 'A packet passed before its rule was saved.');
    runs.push({ admitted, enforced });
  }
  const counted = runs.slice(WARM_UPS);
  return [
    milliseconds(`${name}: Save to first packet`, median(counted.map((run) => run.admitted))),
    milliseconds(`${name}: Save to enforced`, median(counted.map((run) => run.enforced))),
  ];
}

/** Guests share this process's monotonic clock. */
async function startKnocking(
  { lab }: Stage,
  sender: Guest,
  { addresses: [address = ''] }: Guest,
  port: number,
): Promise<{ echoedAt: Promise<bigint> }> {
  const readyFile = path.join(lab.dir, `knocking-${port}`);
  const echoedAt = sender.run('python3', KNOCK, address, String(port), readyFile).then(BigInt);
  while (!existsSync(readyFile)) await Promise.race([echoedAt, setTimeout(5)]);
  return { echoedAt };
}
