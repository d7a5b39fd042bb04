import { cookieFor } from '@/lib/compile/openflow/cookie';
import { type Flow, printFlows } from '@/lib/compile/openflow/flow';

/** The flows of one owner. */
export interface FlowSet {
  id: number;
  cookie: string;
  /** Each with its cookie, as `ovs-ofctl` reads it. */
  lines: string[];
  /** Each line has a cookie of its own, so that one can be changed alone. */
  isList?: true;
}

export function flowSet(id: number, flows: Iterable<Flow>): FlowSet | null {
  const printed = printFlows(flows);
  if (printed.length === 0) return null;
  const cookie = cookieFor(id, printed);
  return { id, cookie, lines: printed.map((flow) => `cookie=${cookie},${flow}`) };
}
