import { clsx } from 'clsx';
import { CircleAlert, CircleCheck, Info, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';

const TONES = {
  info: { Icon: Info, box: 'bg-sunken', icon: 'text-faint' },
  ok: { Icon: CircleCheck, box: 'border-ok/25 bg-ok/6', icon: 'text-ok' },
  warn: { Icon: TriangleAlert, box: 'border-warn/25 bg-warn/6', icon: 'text-warn' },
  danger: { Icon: CircleAlert, box: 'border-danger/25 bg-danger/6', icon: 'text-danger' },
};

interface NoticeProps {
  tone?: keyof typeof TONES;
  title?: string;
  children?: ReactNode;
}

export function Notice({ tone = 'info', title, children }: NoticeProps): ReactNode {
  const { Icon, box, icon } = TONES[tone];
  return (
    <div
      role={tone === 'danger' ? 'alert' : 'status'}
      className={clsx('flex gap-2.5 rounded-md border px-3 py-2.5', box)}
    >
      <Icon className={clsx('mt-[3px]', icon)} />
      <div className="min-w-0 grow space-y-1 wrap-anywhere">
        {title && <p className="font-medium">{title}</p>}
        {children && <div className={clsx('space-y-1.5', title && 'text-muted')}>{children}</div>}
      </div>
    </div>
  );
}
