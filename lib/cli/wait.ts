import { setTimeout as delay } from 'node:timers/promises';

import { InvalidArgumentError, Option } from 'commander';

import { isIdle } from '@/lib/backends/idle';
import type { Status } from '@/lib/backends/types';
import type { Subject } from '@/lib/model/subject';

import type { ApiClient } from './client';

export interface WaitOptions {
  /** In seconds. */
  wait?: number;
}

export interface Watched {
  name: string;
  subject: Subject;
}

const DEFAULT_SECONDS = 60;
/** Without `--wait`, as long as an apply looks on. */
const GLANCE_SECONDS = 2;
const POLL_MS = 200;
const SUBJECTS_A_CALL = 100;

export function waitOption(): Option {
  const help = 'wait until every switch has confirmed, and fail if one has not in time';
  return new Option('--wait [seconds]', help).preset(String(DEFAULT_SECONDS)).argParser((text) => {
    if (/^[1-9]\d{0,5}$/.test(text)) return Number(text);
    throw new InvalidArgumentError('It must be a whole number of seconds.');
  });
}

/** Gives a sentence on each object that is not enforced. With `--wait` those are an error. */
export async function awaitSwitches(
  api: ApiClient,
  objects: readonly Watched[],
  { wait }: WaitOptions,
): Promise<string[]> {
  const deadline = Date.now() + (wait ?? GLANCE_SECONDS) * 1000;
  for (;;) {
    const statuses = await readStatuses(api, objects);
    const open = objects.flatMap((object) => {
      const status = statuses[keyOf(object)];
      return status && isSettled(object, status) ? [] : { ...object, status };
    });
    const mayMove = open.some(({ status }) => status && status.state !== 'no_switch');
    if (mayMove && Date.now() < deadline) {
      await delay(POLL_MS);
      continue;
    }
    const sentences = open.map(
      ({ name, status }) =>
        `${name} is saved, and not enforced: ${status?.reason ?? 'It is gone.'}`,
    );
    if (wait !== undefined && sentences.length > 0) throw new Error(sentences.join('\n'));
    return sentences;
  }
}

function isSettled({ subject }: Watched, status: Status): boolean {
  const { state, confirmed } = status;
  if (state === 'enforced' || (state === 'monitoring' && confirmed.length > 0)) return true;
  const needsSwitch = subject.kind === 'interface' || subject.kind === 'port_security';
  return !needsSwitch && isIdle(status);
}

async function readStatuses(
  api: ApiClient,
  objects: readonly Watched[],
): Promise<Record<string, Status>> {
  const all: Record<string, Status> = {};
  for (let at = 0; at < objects.length; at += SUBJECTS_A_CALL) {
    const batch = objects.slice(at, at + SUBJECTS_A_CALL);
    const query = new URLSearchParams(batch.map((object) => ['subject', keyOf(object)]));
    const reply = await api.request<{ statuses: typeof all }>('GET', `/api/v1/status?${query}`);
    Object.assign(all, reply.statuses);
  }
  return all;
}

function keyOf({ subject }: Watched): string {
  return `${subject.kind}:${subject.id}`;
}
