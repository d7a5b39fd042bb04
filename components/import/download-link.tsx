'use client';

import { Download } from 'lucide-react';
import type { ReactNode } from 'react';

import { useProjectId } from '@/components/session/actor';
import { apiUrl } from '@/components/session/project-api';

interface DownloadLinkProps {
  /** Under `/api/v1`. */
  path: string;
  query?: Record<string, string>;
  children: string;
}

export function DownloadLink({ path, query, children }: DownloadLinkProps): ReactNode {
  return (
    <a
      href={apiUrl(useProjectId(), path, query)}
      download
      className="inline-flex min-h-6 items-center gap-1.5 rounded-xs font-medium underline-offset-3 hover:underline"
    >
      <Download className="text-faint" />
      {children}
    </a>
  );
}
