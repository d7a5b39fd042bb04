import { usePathname, useSearchParams } from 'next/navigation';

/** A parameter set to undefined or to nothing is removed. */
export type ParamChanges = Record<string, string | undefined>;

/** Gives the present address with some of its query parameters changed. */
export function useHref(): (changes: ParamChanges) => string {
  const pathname = usePathname();
  const current = useSearchParams();
  return (changes) => {
    const params = new URLSearchParams(current);
    for (const [name, value] of Object.entries(changes)) {
      if (value) params.set(name, value);
      else params.delete(name);
    }
    const query = params.toString();
    return query ? `${pathname}?${query}` : pathname;
  };
}
