import { useSearchParams } from 'next/navigation';
import { useMemo } from 'react';

import { useRouter } from '@/components/ui/navigation';
import { useHref } from '@/components/ui/use-href';
import type { Coverage } from '@/lib/policy/coverage/types';
import { parsePorts } from '@/lib/policy/parse-ports';
import { formatRange, type PortRange } from '@/lib/policy/port-set';

import { EVERY_PORT, isEveryPort } from './axis';

interface MapAddress {
  view: PortRange;
  isTable: boolean;
  setView(view: PortRange): void;
  setTable(isTable: boolean): void;
  setPage(page: number): void;
}

/** Keeps a map's zoom, page and form in the address, as `?ingress-ports=1-1024&ingress-as=table`. */
export function useMapAddress({ direction: name, isAbridged }: Coverage): MapAddress {
  const params = useSearchParams();
  const router = useRouter();
  const hrefWith = useHref();
  const zoom = params.get(`${name}-ports`) ?? '';
  const view = useMemo(() => {
    const parsed = parsePorts(zoom);
    return (parsed.ok && parsed.value.ranges[0]) || EVERY_PORT;
  }, [zoom]);

  // Next follows the History API without asking the server for the page again.
  const set = (key: string, value: string | undefined): void =>
    window.history.replaceState(null, '', hrefWith({ [`${name}-${key}`]: value }));
  const load = (key: string, value: string | undefined): void =>
    router.replace(hrefWith({ [`${name}-${key}`]: value }), { scroll: false });
  return {
    view,
    isTable: params.get(`${name}-as`) === 'table',
    setView: (next) =>
      (isAbridged ? load : set)('ports', isEveryPort(next) ? undefined : formatRange(next)),
    setPage: (page) => load('page', page > 1 ? String(page) : undefined),
    setTable: (isTable) => set('as', isTable ? 'table' : undefined),
  };
}
