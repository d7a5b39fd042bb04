import type { ReactNode } from 'react';

export function TagList({
  tags,
  limit = Infinity,
}: {
  tags: readonly string[];
  limit?: number;
}): ReactNode {
  if (tags.length === 0) return null;
  const folded = tags.slice(limit);
  return (
    <span className="inline-flex flex-wrap items-center gap-1 align-middle text-xs text-muted">
      {tags.slice(0, limit).map((tag) => (
        <span key={tag} className="rounded-full border px-2 py-px wrap-anywhere">
          {tag}
        </span>
      ))}
      {folded.length > 0 && <span title={folded.join(', ')}>+{folded.length}</span>}
    </span>
  );
}
