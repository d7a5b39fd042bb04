import { coalesce } from '@/lib/enforce/coalesce';
import type { Lab, Wire } from '@/lib/lab';

import { openControlSocket } from '../differential/ofproto-trace';
import { udp } from '../flows/frames';
import type { Journal } from './journal';
import type { Expectation, Oracle } from './oracle';
import { describeProbe, FORBIDDEN_PORT, INTERFACES, type Probe, PROBES } from './policy';

/** The guests by name, and under each backend's name an unfiltered one that plays every peer. */
export type Stations = Record<string, { mac: string; wire: Wire }>;

const MARK = /probe (\d+) (\d+)\./;
/** The switch takes at most 32 frames from a port between two requests. */
const DRAINS = 4;

/**
 * Sends every probe as a raw frame, and has the oracle judge each that arrives. No answer is needed,
 * so a leak one way is seen. Between sweeps, forbidden frames go to every guest each 5 ms.
 */
export async function openProber(lab: Lab, stations: Stations, oracle: Oracle, journal: Journal) {
  const control = await openControlSocket(lab.dir);
  const volleys: { expected: Expectation; awaited: Set<Probe> }[] = [];

  const endsOf = ({ guest, direction }: Probe) => {
    const ends = [stations[INTERFACES[guest].backend], stations[guest]];
    return direction === 'ingress' ? ends : ends.reverse();
  };

  function frameOf(probe: Probe, volley: number) {
    const [from, to] = endsOf(probe);
    const addresses = [probe.peer, INTERFACES[probe.guest].ip];
    const [source, destination] = probe.direction === 'ingress' ? addresses : addresses.reverse();
    return udp(
      // A new port each time, so that the connection tracker vouches for nothing.
      { mac: from.mac, ip: source, port: 10_000 + (volley % 50_000) },
      { mac: to.mac, ip: destination, port: probe.port },
      Buffer.from(`probe ${volley} ${PROBES.indexOf(probe)}.`),
    );
  }

  async function collect() {
    for (const station of Object.values(stations)) {
      for (const frame of await station.wire.take()) {
        const [, volley, index] = MARK.exec(frame.toString('latin1')) ?? [];
        const probe = PROBES[+index];
        if (!probe || endsOf(probe)[1] !== station) continue;
        const { expected, awaited } = volleys[+volley];
        awaited.delete(probe);
        journal.count('packets passed');
        if (!expected.mayPass(probe))
          journal.fail('A forbidden packet passed', describeProbe(probe));
      }
    }
  }

  /** Gives the probes that had to arrive, and did not. */
  async function fire(probes: Probe[], expected: Expectation) {
    const awaited = new Set(probes.filter(expected.mustPass));
    const volley = volleys.push({ expected, awaited }) - 1;
    journal.count('packets sent', probes.length);
    journal.count('packets that had to pass', awaited.size);
    await Promise.all(
      Object.values(stations).map(async (station) => {
        const own = probes.filter((probe) => endsOf(probe)[0] === station);
        await station.wire.send(own.map((probe) => frameOf(probe, volley)));
        const steady = own.filter((p) => p.port === FORBIDDEN_PORT && p.direction === 'ingress');
        if (steady.length > 0) await station.wire.repeat(steady.map((p) => frameOf(p, volley)));
      }),
    );
    for (let drain = 0; drain < DRAINS; drain++) await control.call('version');
    await collect();
    return [...awaited].filter(expected.mustPass);
  }

  async function sweep() {
    const expected = oracle.expect();
    // The datapath's cache follows a change of flows only after a moment.
    await control.call('revalidator/purge');
    let missing = await fire(PROBES, expected);
    // On a busy machine, the steady frames can overflow a buffer of the switch.
    if (missing.length > 0) missing = await fire(missing, expected);
    if (missing.length > 0) {
      journal.fail('An allowed packet was dropped', missing.map(describeProbe).join(', '));
    }
  }

  async function close() {
    control.close();
    await Promise.all(Object.values(stations).map(({ wire }) => wire.close()));
  }

  /** `sweep` resolves after a sweep that began after the call. */
  return { sweep: coalesce(sweep), close };
}
