import { createHash } from 'node:crypto';

import { z } from 'zod';

import { Fault, type Notice } from '@/lib/balancers/fault';
import type { Naming } from '@/lib/balancers/names';
import type { SourceDocument } from '@/lib/formats/documents';
import type { Write } from '@/lib/model/context';
import { isServiceError, ServiceError } from '@/lib/model/errors';

import { onBehalfOf } from '../common/managed';
import type { ApplyReport, Cluster } from './schema';

/** One change to a cluster, under way. */
export interface Job {
  /** It acts on the cluster's behalf, and holds its project's lock. */
  readonly write: Write;
  readonly cluster: Cluster;
  readonly naming: Naming;
  /** Where this change's manifests were written, by their keys. A form's has no such place. */
  readonly origins: Map<string, SourceDocument | 'form'>;
  readonly report: ApplyReport;
}

const FAULTS_SHOWN = 20;

export function sha256(text: string): string {
  return createHash('sha256').update(text).digest('hex');
}

export function startJob(write: Write, cluster: Cluster): Job {
  return {
    write: onBehalfOf(write, cluster),
    cluster,
    naming: { cluster: cluster.name, sha256 },
    origins: new Map(),
    report: {
      manifests: [],
      balancers: [],
      backend_rules: { added: 0, removed: 0 },
      ignored: [],
      notices: [],
    },
  };
}

export function notify(job: Job, notice: Notice | string): void {
  const text = typeof notice === 'string' ? notice : describe(job, notice);
  if (!job.report.notices.includes(text)) job.report.notices.push(text);
}

/** Works on every item, so that one refusal can name the faults of them all. */
export async function eachOrRefuse<Item, Result>(
  job: Job,
  items: Iterable<Item>,
  work: (item: Item) => Result | Promise<Result>,
): Promise<Result[]> {
  const results: Result[] = [];
  const faults: string[] = [];
  for (const item of items) {
    try {
      results.push(await work(item));
    } catch (error) {
      if (!(error instanceof Fault)) throw error;
      faults.push(describe(job, { ...error.place, message: error.message }));
      if (faults.length === FAULTS_SHOWN) break;
    }
  }
  if (faults.length > 0) throw new ServiceError('InvalidInput', faults.join('\n'));
  return results;
}

/** An ordinary service knows of no manifest, so its refusal is given the place that caused it. */
export async function blaming<T>(place: Fault['place'], work: () => Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    throw isServiceError(error) ? new Fault(place, error.message) : error;
  }
}

function describe({ origins }: Job, { manifest, path, message }: Notice): string {
  const origin = origins.get(manifest);
  if (origin === 'form') return message.charAt(0).toUpperCase() + message.slice(1);
  const subject = origin
    ? `${origin.file}:${origin.lineOf(path)}: ${manifest}`
    : `${manifest}, applied earlier`;
  const field = path[1] === 'annotations' && path[2] ? String(path[2]) : z.core.toDotPath(path);
  return [subject, field, message].filter(Boolean).join(': ');
}
