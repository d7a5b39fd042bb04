import type { ReactNode } from 'react';

export function PropertyList({ children }: { children: ReactNode }): ReactNode {
  return <dl className="grid grid-cols-[auto_minmax(0,1fr)] gap-x-5 gap-y-2">{children}</dl>;
}

export function Property({ label, children }: { label: string; children: ReactNode }): ReactNode {
  return (
    <>
      <dt className="leading-6 text-faint">{label}</dt>
      <dd className="leading-6 wrap-anywhere">{children}</dd>
    </>
  );
}
