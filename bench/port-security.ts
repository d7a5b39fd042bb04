import assert from 'node:assert/strict';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';

import { BRIDGE, ingress, manifest, startSwitch } from '@/e2e/flows/support';
import { readDocuments } from '@/lib/formats/documents';
import { readPortSecurities, writePortSecurities } from '@/lib/formats/port-security';

import { type Benchmark, milliseconds, ratio } from './support/benchmark';
import { median } from './support/measure';

const OBJECTS = 200;
const ROUNDS = 7;

export const portSecurity: Benchmark = {
  title: `applying ${OBJECTS} PortSecurity objects, from the file's text to the switch`,
  async run() {
    const { lab, host, dump, ofctl, stop } = await startSwitch();
    try {
      const taps = Array.from({ length: OBJECTS }, (_, index) => `tap${index}`);
      await lab.vsctl(
        ...taps.flatMap((tap) =>
          `-- add-port ${BRIDGE} ${tap} -- set Interface ${tap} type=dummy`.split(' '),
        ),
      );
      const text = writePortSecurities(taps.map(sample));
      const apply = (): Promise<unknown> =>
        host.apply(readPortSecurities(readDocuments('bench', text)));
      const file = join(lab.dir, 'raw.flows');
      const times: Record<'apply' | 'again' | 'raw', number[]> = { apply: [], again: [], raw: [] };
      let flows: string[] = [];
      for (let round = 0; round < ROUNDS; round++) {
        times.apply.push(await timed(apply));
        assert(host.status().objects.every(({ state }) => state === 'enforced'));
        times.again.push(await timed(apply));
        flows = await dump();
        await host.delete(taps);
        await writeFile(file, flows.map((flow) => `flow add ${flow}\n`).join(''));
        times.raw.push(await timed(() => ofctl('bundle', file)));
        await ofctl('del-flows');
      }
      return [
        milliseconds(`One raw bundle of the same ${flows.length} flows`, median(times.raw)),
        milliseconds('Applying', median(times.apply)),
        milliseconds('Applying again, unchanged', median(times.again)),
        ratio('Applying against the raw bundle', median(times.apply) / median(times.raw), 3),
      ];
    } finally {
      await stop();
    }
  },
};

function sample(tap: string, index: number): ReturnType<typeof manifest> {
  return manifest(tap, {
    tap,
    allowedMac: `52:54:00:00:00:${index.toString(16).padStart(2, '0')}`,
    allowedIps: [`10.0.0.${index + 1}`],
    allowedIp6: [`fd00::${index + 1}`],
    dhcpClientOnly: true,
    ...ingress(
      { proto: 'tcp', ports: [22, 80, 443] },
      { proto: 'tcp', ports: [5432], from: '10.42.2.0/24' },
    ),
  });
}

async function timed(task: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await task();
  return performance.now() - start;
}
