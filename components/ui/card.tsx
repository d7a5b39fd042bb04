import { clsx } from 'clsx';
import { type ReactNode, useId } from 'react';

interface CardProps {
  title: string;
  description?: ReactNode;
  actions?: ReactNode;
  /** No padding, for a table or a list that runs from edge to edge. */
  flush?: boolean;
  children: ReactNode;
}

export function Card({ title, description, actions, flush, children }: CardProps): ReactNode {
  const id = useId();
  return (
    <section aria-labelledby={id} className="min-w-0 overflow-hidden rounded-lg border bg-surface">
      <div className="flex min-h-11 flex-wrap items-center justify-between gap-x-4 gap-y-2 border-b py-1.5 pr-2 pl-4">
        <div className="flex min-w-0 flex-wrap items-baseline gap-x-2.5">
          <h2 id={id} className="font-semibold">
            {title}
          </h2>
          {description && <p className="text-xs text-faint">{description}</p>}
        </div>
        {actions && <div className="flex items-center gap-1.5">{actions}</div>}
      </div>
      <div className={clsx(!flush && 'p-4')}>{children}</div>
    </section>
  );
}

/** An object's page: its substance, with its details in a narrow column beside or below. */
export function WithAside({
  aside,
  children,
}: {
  aside: ReactNode;
  children: ReactNode;
}): ReactNode {
  return (
    <div className="grid grid-cols-1 items-start gap-5 xl:grid-cols-[minmax(0,1fr)_19rem]">
      <div className="space-y-5">{children}</div>
      <div className="space-y-5">{aside}</div>
    </div>
  );
}
