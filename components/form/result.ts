import type { Status, Subject } from '@/lib/enforce/types';
import type { Blocker, ErrorCode, FieldProblem } from '@/lib/services/errors';
import type { PreviewMap } from '@/lib/services/impact/preview-maps';
import type { Impact } from '@/lib/services/impact/schema';
import type { Review } from '@/lib/services/impact/view';

/** The last argument of an action that can alter traffic: only preview it, or save what was seen. */
export type Intent = 'preview' | Review;

export interface ChangePreview {
  impact: Impact;
  maps: PreviewMap[];
}

/** Where a saved change stood when its action answered. */
export interface Settled {
  /** The changed object, then any others that the change must reach before it counts as enforced. */
  watched: [Watched, ...Watched[]];
  elapsedMs: number;
}

export interface Watched {
  subject: Subject;
  status: Status | undefined;
}

/** Nothing was saved. */
export interface Failure {
  ok: false;
  code: ErrorCode | 'Previewed';
  message: string;
  fields: FieldProblem[];
  blockers: Blocker[];
  /** What saving would do, when that was asked for, has changed, or needs confirming. */
  preview?: ChangePreview;
}

export type ActionResult<T = unknown> = { ok: true; value: T; settled?: Settled } | Failure;
