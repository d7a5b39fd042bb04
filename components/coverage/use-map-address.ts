import { useSearchParams } from 'next/navigation';
import { useMemo } from 'react';

import { useHref } from '@/components/ui/use-href';
import { parsePorts } from '@/lib/policy/parse-ports';
import { formatRange, type PortRange } from '@/lib/policy/port-set';

import { EVERY_PORT, isEveryPort } from './axis';

interface MapAddress {
  view: PortRange;
  isTable: boolean;
  setView(view: PortRange): void;
  setTable(isTable: boolean): void;
}

/** Keeps a map's zoom and form in the address, as `?ingress-ports=1-1024&ingress-as=table`. */
export function useMapAddress(name: string): MapAddress {
  const params = useSearchParams();
  const hrefWith = useHref();
  const zoom = params.get(`${name}-ports`) ?? '';
  const view = useMemo(() => {
    const parsed = parsePorts(zoom);
    return (parsed.ok && parsed.value.ranges[0]) || EVERY_PORT;
  }, [zoom]);

  // Next follows the History API without asking the server for the page again.
  const set = (key: string, value: string | undefined): void =>
    window.history.replaceState(null, '', hrefWith({ [`${name}-${key}`]: value }));
  return {
    view,
    isTable: params.get(`${name}-as`) === 'table',
    setView: (next) => set('ports', isEveryPort(next) ? undefined : formatRange(next)),
    setTable: (isTable) => set('as', isTable ? 'table' : undefined),
  };
}
