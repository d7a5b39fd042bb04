import { coalesce } from '@/lib/backends/coalesce';
import type { Lab, Wire } from '@/lib/lab';

import { openControlSocket } from '../differential/ofproto-trace';
import { udp } from '../flows/frames';
import type { Journal } from './journal';
import type { Expectation, Oracle } from './oracle';
import {
  describeProbe,
  FORBIDDEN_PORT,
  INTERFACES,
  outsiderAt,
  type Probe,
  PROBES,
} from './policy';

/** The guests and the outsiders, by name. */
export type Stations = Record<string, { mac: string; wire: Wire }>;

/** A probe's first packet, or a later one from the end that it reached. */
interface Shot {
  probe: Probe;
  /** Set on a reply: the volley whose request began its connection. */
  answers?: number;
}

interface Volley {
  expected: Expectation;
  shots: Shot[];
  awaited: Set<Shot>;
}

const MARK = /probe (\d+) (\d+)\./;
/** The switch takes at most 32 frames from a port between two requests. */
const DRAINS = 6;
/** Conntrack forgets a silent connection soon after, and OVS 3.1 aborts on one that has just expired. */
const MOST_SILENCE_MS = 20_000;

/**
 * Sends every probe as a raw frame, and has the oracle judge each that arrives. No answer is needed,
 * so a leak one way is seen. Between sweeps, forbidden frames go to every guest each 5 ms.
 *
 * A probe that passed is also held as a connection on which only the server speaks from then on.
 */
export async function openProber(lab: Lab, stations: Stations, oracle: Oracle, journal: Journal) {
  const controls = await Promise.all(lab.hypervisors.map(({ dir }) => openControlSocket(dir)));
  const tellSwitches = (command: string) => Promise.all(controls.map((each) => each.call(command)));
  const volleys: Volley[] = [];
  const held = new Map<Probe, number>();
  const lastHeard = new Map<Probe, number>();

  const isInward = ({ probe, answers }: Shot) =>
    (probe.direction === 'ingress') === (answers === undefined);
  const describe = ({ probe, answers }: Shot) =>
    `${answers === undefined ? '' : 'the reply to '}${describeProbe(probe)}`;
  /** A connection must last for as long as it has been allowed without a break. */
  const mustPass = ({ probe, answers }: Shot, expected: Expectation) =>
    (answers === undefined ? expected : volleys[answers].expected).mustPass(probe);

  function endsOf(shot: Shot) {
    const { guest, peer } = shot.probe;
    const { site, ip } = INTERFACES[guest];
    const ends = [
      { station: stations[outsiderAt(site!)], ip: peer },
      { station: stations[guest], ip },
    ];
    return isInward(shot) ? ends : ends.reverse();
  }

  function frameOf(shot: Shot, volley: number) {
    // A new port each time, so that the connection tracker vouches for no request.
    const ports = [10_000 + ((shot.answers ?? volley) % 50_000), shot.probe.port];
    if (shot.answers !== undefined) ports.reverse();
    const [from, to] = endsOf(shot).map(({ station: { mac }, ip }, at) => ({
      mac,
      ip,
      port: ports[at],
    }));
    return udp(from, to, Buffer.from(`probe ${volley} ${volleys[volley].shots.indexOf(shot)}.`));
  }

  function arrived(shot: Shot, volley: number) {
    const { expected, awaited } = volleys[volley];
    const { probe, answers } = shot;
    awaited.delete(shot);
    journal.count('packets passed');
    if (!expected.mayPass(probe)) journal.fail('A forbidden packet passed', describe(shot));
    const older = held.get(probe);
    const isOlderBetter = older !== undefined && volleys[older].expected.mustPass(probe);
    if (answers === undefined && !isOlderBetter) held.set(probe, volley);
    if (held.get(probe) === (answers ?? volley)) lastHeard.set(probe, performance.now());
  }

  async function collect() {
    for (const station of Object.values(stations)) {
      for (const frame of await station.wire.take()) {
        const [, volley, index] = MARK.exec(frame.toString('latin1')) ?? [];
        const shot = volleys[+volley]?.shots[+index];
        if (shot && endsOf(shot)[1].station === station) arrived(shot, +volley);
      }
    }
  }

  /** Gives the shots that had to arrive, and did not. */
  async function fire(shots: Shot[], expected: Expectation) {
    const awaited = new Set(shots.filter((shot) => mustPass(shot, expected)));
    const volley = volleys.push({ expected, shots, awaited }) - 1;
    const replies = shots.filter(({ answers }) => answers !== undefined);
    journal.count('packets sent', shots.length);
    journal.count('packets that had to pass', awaited.size);
    journal.count('replies that had to pass', replies.filter((each) => awaited.has(each)).length);
    const forbidden = replies.filter(({ probe }) => !expected.mayPass(probe));
    journal.count('replies that had to be stopped', forbidden.length);
    await Promise.all(
      Object.values(stations).map(async (station) => {
        const own = shots.filter((shot) => endsOf(shot)[0].station === station);
        await station.wire.send(own.map((shot) => frameOf(shot, volley)));
        const steady = own.filter((shot) => shot.probe.port === FORBIDDEN_PORT && isInward(shot));
        const requests = steady.filter(({ answers }) => answers === undefined);
        if (requests.length > 0) await station.wire.repeat(requests.map((p) => frameOf(p, volley)));
      }),
    );
    for (let drain = 0; drain < DRAINS; drain++) await tellSwitches('version');
    await collect();
    return [...awaited].filter((shot) => mustPass(shot, expected));
  }

  async function sweep() {
    const expected = oracle.expect();
    // The datapath's cache follows a change of flows only after a moment.
    await tellSwitches('revalidator/purge');
    for (const [probe, at] of lastHeard) {
      if (performance.now() > at + MOST_SILENCE_MS) held.delete(probe);
    }
    const requests = PROBES.map((probe) => ({ probe }));
    const replies = [...held].map(([probe, answers]) => ({ probe, answers }));
    let missing = await fire([...requests, ...replies], expected);
    // On a busy machine, the steady frames can overflow a buffer of the switch.
    if (missing.length > 0) missing = await fire(missing, expected);
    if (missing.length > 0) {
      journal.fail('An allowed packet was dropped', missing.map(describe).join(', '));
    }
  }

  async function close() {
    for (const control of controls) control.close();
    await Promise.all(Object.values(stations).map(({ wire }) => wire.close()));
  }

  /** `sweep` resolves after a sweep that began after the call. */
  return { sweep: coalesce(sweep), close };
}
