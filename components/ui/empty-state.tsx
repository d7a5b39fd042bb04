import type { ReactNode } from 'react';

interface EmptyStateProps {
  title: string;
  icon?: ReactNode;
  action?: ReactNode;
  /** For a state that is the whole page. */
  isPage?: boolean;
  /** What this means for traffic. */
  children: ReactNode;
}

export function EmptyState({ title, icon, action, isPage, children }: EmptyStateProps): ReactNode {
  const Title = isPage ? 'h1' : 'p';
  return (
    <div className="mx-auto flex max-w-md flex-col items-center px-6 py-10 text-center">
      {icon && (
        <div className="mb-3 grid size-9 place-items-center rounded-lg border bg-sunken text-muted [&>svg]:size-4">
          {icon}
        </div>
      )}
      <Title className="font-medium">{title}</Title>
      <p className="mt-1 text-balance wrap-anywhere text-muted">{children}</p>
      {action && <div className="mt-4">{action}</div>}
    </div>
  );
}
