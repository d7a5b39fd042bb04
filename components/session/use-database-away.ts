import { useQuery } from '@tanstack/react-query';

const ASK_EVERY_MS = 2000;
const TIMEOUT_MS = 5000;

/** Whether the server says that it cannot reach its database; undefined until it has been asked. */
export function useDatabaseAway(isWanted = true): boolean | undefined {
  const { data } = useQuery({
    queryKey: ['database away'],
    queryFn: isDatabaseAway,
    enabled: isWanted,
    refetchInterval: ASK_EVERY_MS,
    networkMode: 'always',
    gcTime: 0,
  });
  return data;
}

async function isDatabaseAway(): Promise<boolean> {
  try {
    const signal = AbortSignal.timeout(TIMEOUT_MS);
    const response = await fetch('/readyz', { cache: 'no-store', signal });
    const { status } = (await response.json()) as { status?: string };
    return status === 'database_unreachable';
  } catch {
    return false;
  }
}
