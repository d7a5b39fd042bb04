import type { PreviewMap } from '@/lib/analysis/impact/preview-maps';
import type { Review } from '@/lib/analysis/impact/view';
import type { Role } from '@/lib/auth/permissions';
import type { ShownProjectId } from '@/lib/auth/project-url';
import type { Status } from '@/lib/backends/types';
import type { Blocker, ErrorCode, FieldProblem } from '@/lib/model/errors';
import type { Impact } from '@/lib/model/schemas/impact';
import type { Subject } from '@/lib/model/subject';

/** For a change that can alter traffic: only preview it, or save what was seen. */
export type Intent = 'preview' | Review;

/**
 * What the page showed, as the last argument of every action. `useForm`, `ConfirmAction` and
 * `useAction` supply it.
 */
export interface ActionContext {
  /** The action runs in this project and as this user, or not at all. */
  projectId: ShownProjectId;
  userId: string;
  /** Only for explaining a refusal. The server reads the real one. */
  role?: Role;
  intent?: Intent;
}

export interface ChangePreview {
  impact: Impact;
  maps: PreviewMap[];
}

/** Where a saved change stood when its action answered. */
export interface Settled {
  /** The changed object, then any others that the change must reach before it counts as enforced. */
  watched: [Watched, ...Watched[]];
  elapsedMs: number;
  /** The object is gone, and this is the last that is known of it. */
  isFinal?: true;
}

export interface Watched {
  subject: Subject;
  status: Status | undefined;
}

/** The user is no longer who, or where, the page says. */
export type LostAccess = 'SignedOut' | 'NoRole';

/** Nothing was saved. */
export interface Failure {
  ok: false;
  code: ErrorCode | LostAccess | 'Previewed';
  message: string;
  fields: FieldProblem[];
  blockers: Blocker[];
  /** What saving would do, when that was asked for, has changed, or needs confirming. */
  preview?: ChangePreview;
}

export type ActionResult<T = unknown> = { ok: true; value: T; settled?: Settled } | Failure;

/** A server action, with all but its last argument given. */
export type BoundAction<T = unknown> = (context: ActionContext) => Promise<ActionResult<T>>;
