import { isDeepStrictEqual } from 'node:util';

import type { ChassisOrders, ChassisPort } from '@/lib/formats/chassis-protocol';

import type { LocatedPort, OrderStream, OvnPorts } from '../chassis-types';
import type { CompiledPort } from './load';
import { type Contents, contentsOf, writeContents } from './order-contents';
import type { PortBook } from './port-book';

export interface ChassisNow {
  name: string;
  plugged: readonly string[];
  ports: readonly LocatedPort[];
  generation: number;
  knowsOperatorRules?: boolean;
}

/** Keeps one connected agent's orders up to date. */
export class OrderSender {
  private sent: Pick<ChassisOrders, 'generation' | 'ports' | 'foreign'> | undefined;
  private held: Contents | undefined;

  constructor(
    private readonly stream: OrderStream,
    private readonly book: PortBook,
    private readonly ovn: OvnPorts,
  ) {}

  /** A pulse also looks again at the ports that have their ticket, and passes on the generation. */
  update(now: ChassisNow, isPulse: boolean): void {
    const { name, plugged, ports: located, generation, knowsOperatorRules } = now;
    const before = new Map(this.sent?.ports.map((port) => [port.name, port]));
    const entries = located.flatMap((port) => {
      const entry = this.book.get(port.id);
      if (!entry?.compiled) return [];
      const compiled = knowsOperatorRules ? entry.compiled : forOlderAgent(entry.compiled);
      return { ...port, ...entry, compiled };
    });
    const awaited = this.ovn.awaitedSweeps(name);
    const isBehind = ({ name, ticket }: (typeof entries)[number]): boolean =>
      before.get(name)?.ticket !== ticket ||
      (before.get(name)?.sequence ?? 0) < (awaited.get(name) ?? 0);
    const toAsk = entries.filter((each) => !each.isStale && (isPulse || isBehind(each)));
    const asked = new Set(toAsk.map(({ id }) => id));
    const installed = this.ovn.installed(name, [...asked]);

    const ports = entries.map(({ id, name, ticket, compiled }): ChassisPort => {
      const held = before.get(name)?.ticket === ticket ? before.get(name) : undefined;
      const covering = installed.get(id);
      // A change that was taken back before it reached OVN left the port's rows, and their number, alone.
      const fresh = covering && Math.max(covering, awaited.get(name) ?? 0);
      const sequence = (asked.has(id) ? fresh : held?.sequence) ?? null;
      const isGranted = held !== undefined || sequence !== null;
      return { ...compiled.port, name, sequence, ticket: isGranted ? ticket : null };
    });
    const ours = new Set(located.map((port) => port.name));
    const foreign = plugged.filter((each) => !ours.has(each));
    const isSame = isDeepStrictEqual([ports, foreign], [this.sent?.ports, this.sent?.foreign]);
    if (isSame && !(isPulse && generation !== this.sent?.generation)) return;

    // Those that are not stale agree on every list, and only they are swept.
    const staleFirst = entries.toSorted((a, b) => Number(b.isStale) - Number(a.isStale));
    const contents = contentsOf(staleFirst.map(({ compiled }) => compiled));
    const orders = { generation, ports, foreign, ...writeContents(contents, this.held) };
    if (!this.stream.offer({ type: 'chassis', orders })) return;
    [this.sent, this.held] = [{ generation, ports, foreign }, contents];
  }
}

/** By the groups alone it would cut what an operator allows, so it judges nothing there. */
function forOlderAgent(compiled: CompiledPort): CompiledPort {
  if (compiled.above.length === 0) return compiled;
  const port = { ...compiled.port, policy: null, operatorPolicies: undefined };
  return { ...compiled, port, above: [] };
}
