import { execFile, type ExecFileException } from 'node:child_process';
import { promisify } from 'node:util';

import type { OvnSettings } from '@/lib/model/settings';
import { parseRemotes } from '@/lib/ovsdb';
import { type Endpoint, endpointFor } from '@/lib/ovsdb/transport';
import type { SwitchProbe } from '@/lib/policy/explain/probe';

import { noTrace, type Trace, type Tracer } from '../tracer';
import type { Enforcement } from '../types';
import { readTls } from './enforcement';
import { microflowOf, verdictOf } from './microflow';
import { startRelay } from './trace-relay';

const TOOL = 'ovn-trace';
/** Each run loads the whole southbound database. */
const MOST_AT_ONCE = 4;
const TIME_LIMIT_SECONDS = 10;

export function ovnTracer(
  ovn: OvnSettings | undefined,
  enforcement: Pick<Enforcement, 'health' | 'foreignPorts'>,
): Tracer {
  let running = 0;
  return {
    async trace(interfaceId, probe) {
      if (!ovn) return noTrace('OVN is not configured, so there is no switch to ask.');
      if (!ovn.southbound)
        return noTrace('The server was started without --ovn-sb, which a trace needs.');
      if (enforcement.health().southbound !== 'connected')
        return noTrace("OVN's southbound database cannot be reached.");
      if (running >= MOST_AT_ONCE) return noTrace('Too many traces are running. Ask again.');
      running += 1;
      try {
        const tls = readTls(ovn);
        const members = parseRemotes(ovn.southbound).map((remote) => endpointFor(remote, tls));
        const portName = (await enforcement.foreignPorts()).portName(interfaceId);
        return await runTrace(members, portName, probe);
      } catch (error) {
        return noTrace(describeFailure(error as ExecFileException), String(error));
      } finally {
        running -= 1;
      }
    },
  };
}

async function runTrace(
  members: readonly Endpoint[],
  portName: string,
  probe: SwitchProbe,
): Promise<Trace> {
  const { remotes, signal, close } = await startRelay(members, portName);
  try {
    const { stdout: text } = await promisify(execFile)(
      TOOL,
      // The packet is new to the connection tracker of its sender, and to that of its receiver.
      [
        `--db=${remotes}`,
        '--no-friendly-names',
        '--ct=new',
        '--ct=new',
        microflowOf(portName, probe),
      ],
      { signal, timeout: TIME_LIMIT_SECONDS * 1000, killSignal: 'SIGKILL', maxBuffer: 2 ** 22 },
    );
    const verdict = verdictOf(text, portName, probe);
    return verdict ? { verdict, tool: TOOL, text } : noTrace(`${TOOL} gave no trace.`, text);
  } catch (error) {
    if (signal.aborted) return noTrace(signal.reason);
    throw error;
  } finally {
    await close();
  }
}

function describeFailure({ code, killed }: ExecFileException): string {
  if (code === 'ENOENT') return `${TOOL} is not installed on the server. It comes with ovn-common.`;
  return killed ? `${TOOL} gave no answer in ${TIME_LIMIT_SECONDS} seconds.` : `${TOOL} failed.`;
}
