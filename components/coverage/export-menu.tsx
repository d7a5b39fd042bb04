'use client';

import { Download, FileImage, FileSpreadsheet } from 'lucide-react';
import type { ReactNode } from 'react';
import { toast } from 'sonner';

import { Button } from '@/components/ui/button';
import { Menu, MenuItem } from '@/components/ui/menu';
import type { Coverage } from '@/lib/policy/coverage/types';

import { coverageCsv } from './export-csv';
import type { Drawing } from './export-svg';

export function ExportMenu({ coverage, ...drawing }: Drawing & { coverage: Coverage }): ReactNode {
  const fileName = drawing.title.replace(/[^\p{L}\p{N}]+/gu, '-').toLowerCase();

  function saveCsv(): void {
    // Excel reads UTF-8 only after a byte order mark.
    const text = `\ufeff${coverageCsv({ coverage, captions: drawing.captions })}`;
    download(`${fileName}.csv`, 'text/csv', text);
  }

  function saveSvg(): void {
    // Loaded on demand, since it brings React's server renderer with it.
    import('./export-svg')
      .then(({ coverageSvg }) => download(`${fileName}.svg`, 'image/svg+xml', coverageSvg(drawing)))
      .catch(() => toast.error('The picture could not be made. Reload the page and try again.'));
  }

  const trigger = (
    <Button variant="ghost" size="icon" aria-label="Export">
      <Download />
    </Button>
  );
  return (
    <Menu trigger={trigger}>
      <MenuItem onSelect={saveCsv}>
        <FileSpreadsheet /> Everything as CSV
      </MenuItem>
      <MenuItem onSelect={saveSvg}>
        <FileImage /> This picture as SVG
      </MenuItem>
    </Menu>
  );
}

function download(name: string, type: string, text: string): void {
  const link = document.createElement('a');
  link.href = URL.createObjectURL(new Blob([text], { type }));
  link.download = name;
  link.click();
  URL.revokeObjectURL(link.href);
}
