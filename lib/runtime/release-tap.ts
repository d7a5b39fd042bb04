import type { Actor } from '@/lib/auth/permissions';
import { ServiceError } from '@/lib/model/errors';
import { quoted } from '@/lib/policy/parsed';
import { getHost } from '@/lib/resources/hosts/read';

import type { Runtime } from './index';

/** Only the agent knows which TAPs it keeps shut, so the release is logged once it has agreed. */
export async function releaseTap(
  runtime: Runtime,
  actor: Actor,
  reference: string,
  tap: string,
): Promise<void> {
  const { agents } = runtime.enforcement;
  const host = await runtime.read(actor, (read) => getHost(read, reference));
  const shut = (await agents.states())
    .get(host.id)
    ?.report?.shutTaps.find((each) => each.tap === tap);
  if (!shut) {
    const message = `Host ${host.name} keeps no TAP named ${quoted(String(tap))} shut.`;
    throw new ServiceError('HTTPNotFound', message);
  }
  await agents.ask(host.id, { type: 'release', name: shut.name });
  await runtime.write(actor, async ({ announce }) => {
    const before = { name: tap, host: host.name, bridge: shut.bridge };
    announce({ kind: 'shut_tap', id: host.id, projectId: null, before });
  });
}
