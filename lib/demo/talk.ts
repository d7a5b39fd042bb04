import { Guest } from '@/lib/lab/guest';
import type { ProbeTarget } from '@/lib/lab/guest-protocol';

type Call = [from: string, to: string, protocol: ProbeTarget['protocol'], port?: number];

/** Between the sample guests, by their addresses. No rule allows the last three. */
const CALLS: readonly Call[] = [
  ['10.10.0.11', '10.10.0.21', 'tcp', 8080],
  ['10.10.0.12', '10.10.0.21', 'tcp', 8443],
  ['10.10.0.21', '10.10.0.31', 'tcp', 5432],
  ['10.10.0.5', '10.10.0.11', 'tcp', 443],
  ['10.10.0.5', '10.10.0.12', 'icmp'],
  ['10.20.0.11', '10.20.0.21', 'tcp', 30080],
  ['10.20.0.21', '10.20.0.31', 'tcp', 5432],
  // The office's, which show once they are adopted.
  ['10.40.0.12', '10.40.0.11', 'tcp', 3306],
  ['10.40.0.11', '10.40.0.13', 'tcp', 631],
  ['10.10.0.12', '10.10.0.31', 'tcp', 6379],
  ['10.10.0.21', '10.10.0.5', 'tcp', 9100],
  ['10.20.0.11', '10.20.0.31', 'tcp', 5432],
];

const EVERY_MS = 5000;

/** Has the guests call each other, so that there is traffic to see. Gives the way to stop. */
export function startTalking(guests: () => readonly Guest[]): () => void {
  const round = (): void => {
    const holderOf = (address: string): Guest | undefined =>
      guests().find(({ addresses }) => addresses.includes(address));
    for (const [from, address, protocol, port] of CALLS) {
      // A visitor may have deleted either end, or be doing so.
      if (holderOf(address))
        holderOf(from)
          ?.knock({ protocol, address, port })
          .catch(() => {});
    }
  };
  const timer = setInterval(round, EVERY_MS);
  return () => clearInterval(timer);
}
