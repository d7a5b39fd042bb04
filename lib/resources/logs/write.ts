import { authorize, openForChange, openProject } from '@/lib/model/access';
import { announceCreate, announceDelete, announceUpdate } from '@/lib/model/announce';
import type { Target, Write } from '@/lib/model/context';
import { fieldError } from '@/lib/model/errors';
import { type Log, logCreate, LOGGABLE_TYPE, logUpdate } from '@/lib/model/schemas/logs';
import { newRow, nextRevision } from '@/lib/model/schemas/standard';
import { checkLimit, validate } from '@/lib/model/validate';
import { quoted } from '@/lib/policy/parsed';

import { getLog } from './read';

/** Every record is held against each. */
const MOST_LOGS = 1000;

export async function createLog(write: Write, input: unknown): Promise<Log> {
  authorize(write, 'logs:manage');
  const { db } = write;
  const { project_id, tenant_id, enabled = true, ...given } = validate(logCreate, input);
  const { resource_type, resource_id, target_id } = given;
  if (resource_type !== LOGGABLE_TYPE) {
    const message = `${quoted(resource_type)} cannot be logged. Use ${LOGGABLE_TYPE}.`;
    throw fieldError('InvalidLogResourceType', 'resource_type', message);
  }
  const { tags, ...row } = newRow(await openProject(write, { project_id, tenant_id }), given);
  if (resource_id && !(await db.securityGroup.count({ where: { id: resource_id } }))) {
    throw fieldError(
      'ResourceNotFound',
      'resource_id',
      `Security group ${resource_id} could not be found.`,
    );
  }
  if (target_id && !(await db.interface.count({ where: { id: target_id } }))) {
    throw fieldError(
      'TargetResourceNotFound',
      'target_id',
      `Interface ${target_id} could not be found.`,
    );
  }
  const membership = resource_id &&
    target_id && { security_group_id: resource_id, interface_id: target_id };
  if (membership && !(await db.membership.count({ where: membership }))) {
    const message = `Interface ${target_id} is not in security group ${resource_id}.`;
    throw fieldError('InvalidResourceConstraint', 'target_id', message);
  }
  checkLimit('log', (await db.trafficLog.count()) + 1, MOST_LOGS, 'logs');
  await db.trafficLog.create({ data: { ...given, ...row, enabled } });
  return announceCreate(write, 'log', await getLog(write, row.id));
}

export async function updateLog(write: Write, target: Target, input: unknown): Promise<Log> {
  const before = await openForChange(write, target, getLog);
  const data = { ...validate(logUpdate, input), ...nextRevision() };
  await write.db.trafficLog.updateMany({ where: { id: before.id }, data });
  return announceUpdate(write, 'log', before, await getLog(write, before.id));
}

export async function deleteLog(write: Write, target: Target): Promise<void> {
  const before = await openForChange(write, target, getLog);
  await write.db.trafficLog.deleteMany({ where: { id: before.id } });
  announceDelete(write, 'log', before);
}
