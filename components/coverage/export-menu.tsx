'use client';

import { Download, FileImage, FileSpreadsheet } from 'lucide-react';
import type { ReactNode } from 'react';
import { toast } from 'sonner';

import { useProjectId } from '@/components/session/actor';
import { apiUrl } from '@/components/session/project-api';
import { Button } from '@/components/ui/button';
import { Menu, MenuItem } from '@/components/ui/menu';

import type { Drawing } from './export-svg';

export function ExportMenu({
  csvQuery,
  ...drawing
}: Drawing & { csvQuery: Record<string, string> }): ReactNode {
  const projectId = useProjectId();
  const fileName = drawing.title.replace(/[^\p{L}\p{N}]+/gu, '-').toLowerCase();

  function saveSvg(): void {
    // Loaded on demand, since it brings React's server renderer with it.
    import('./export-svg')
      .then(({ coverageSvg }) => {
        const url = URL.createObjectURL(
          new Blob([coverageSvg(drawing)], { type: 'image/svg+xml' }),
        );
        download(`${fileName}.svg`, url);
        URL.revokeObjectURL(url);
      })
      .catch(() => toast.error('The picture could not be made. Reload the page and try again.'));
  }

  const trigger = (
    <Button variant="ghost" size="icon" aria-label="Export">
      <Download />
    </Button>
  );
  return (
    <Menu trigger={trigger}>
      <MenuItem
        onSelect={() => download(`${fileName}.csv`, apiUrl(projectId, '/coverage', csvQuery))}
      >
        <FileSpreadsheet /> Everything as CSV
      </MenuItem>
      <MenuItem onSelect={saveSvg}>
        <FileImage /> This picture as SVG
      </MenuItem>
    </Menu>
  );
}

function download(name: string, url: string): void {
  const link = document.createElement('a');
  link.href = url;
  link.download = name;
  link.click();
}
