import { Download } from 'lucide-react';
import type { ReactNode } from 'react';

export function DownloadLink({ href, children }: { href: string; children: string }): ReactNode {
  return (
    <a
      href={href}
      download
      className="inline-flex min-h-6 items-center gap-1.5 rounded-xs font-medium underline-offset-3 hover:underline"
    >
      <Download className="text-faint" />
      {children}
    </a>
  );
}
