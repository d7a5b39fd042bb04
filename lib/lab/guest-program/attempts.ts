import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { createConnection, isIPv6, type Socket } from 'node:net';
import { text } from 'node:stream/consumers';
import type { ProbeTarget, Question, Verdict } from '../guest-protocol';
import { heldSocket } from './connections';

/** Hears an attempt's verdict, or of a fault that makes a verdict impossible. */
export type Report = (outcome: Verdict | Error) => void;
export type Cancel = () => unknown;

/** Resolves once the first packet has been sent. */
export async function startAttempt(question: Question, report: Report): Promise<Cancel> {
  if ('connection' in question) return tryEcho(heldSocket(question.connection), report);
  return { tcp: tryTcp, udp: tryUdp, icmp: tryPing }[question.protocol](question, report);
}

/** A mistake such as a source that the guest lacks stays an error: it must not pass for a drop. */
function interpret(error: NodeJS.ErrnoException): Verdict | Error {
  if (error.code === 'ECONNREFUSED' || error.code === 'ECONNRESET') return 'refused';
  return error.code === 'EHOSTUNREACH' ? 'dropped' : error;
}

function tryTcp({ address, port = 0, source }: ProbeTarget, report: Report): Cancel {
  const socket = createConnection({ host: address, port, localAddress: source });
  socket.on('connect', () => report('open'));
  socket.on('error', (error) => report(interpret(error)));
  return () => socket.destroy();
}

async function tryUdp({ address, port = 0, source }: ProbeTarget, report: Report): Promise<Cancel> {
  const socket = createSocket(isIPv6(address) ? 'udp6' : 'udp4');
  socket.on('message', () => report('open'));
  socket.on('error', (error) => report(interpret(error)));
  try {
    await once(socket.bind(0, source), 'listening');
    // Only a connected socket hears of "port unreachable".
    socket.connect(port, address);
    await once(socket, 'connect');
    socket.send('probe', (error) => error && report(interpret(error)));
  } catch (error) {
    report(error as Error);
  }
  return () => socket.close();
}

/** Node cannot open an ICMP socket. With -O, ping prints a line for an unanswered packet too. */
async function tryPing({ address, source }: ProbeTarget, report: Report): Promise<Cancel> {
  const from = source ? ['-I', source] : [];
  const ping = spawn('ping', ['-n', '-O', '-c1', '-i0.1', '-w120', ...from, address]);
  let output = '';
  const sent = new Promise<void>((resolve) => {
    ping.stdout.on('data', (chunk) => {
      output += chunk;
      if (output.includes('icmp_seq')) resolve();
    });
  });
  const ended = Promise.all([once(ping, 'close'), text(ping.stderr)]).then(([[code], errors]) => {
    if (output.includes('bytes from')) report('open');
    else if (/Port Unreachable|prohibited|filtered/i.test(output)) report('refused');
    else report(code === 2 ? new Error(errors.trim()) : 'dropped');
  }, report);
  await Promise.race([sent, ended]);
  return () => {
    ping.kill('SIGINT');
    return ended;
  };
}

function tryEcho(socket: Socket, report: Report): Cancel {
  // The echo of an earlier, retransmitted token must not count.
  const token = randomUUID();
  let received = '';
  function onData(chunk: Buffer): void {
    received += chunk;
    if (received.includes(token)) report('open');
  }
  socket.on('data', onData);
  socket.write(token, (error) => error && report('refused'));
  return () => socket.off('data', onData);
}
