import type { Runtime } from '@/lib/runtime';
import { createHost } from '@/lib/services/hosts/write';
import { systemActor } from '@/lib/services/identity/guards';

/** Not part of the sample data, so that a demo's older data gets it too. */
export async function addChassisHost(runtime: Runtime, name: string): Promise<void> {
  if (await runtime.db.host.count({ where: { name } })) return;
  const description = 'The OVN chassis, whose agent cuts connections and guards against routers';
  await runtime.write(systemActor('sample data'), (write) =>
    createHost(write, { name, description }),
  );
}
