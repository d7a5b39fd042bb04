import { systemActor } from '@/lib/identity/guards';
import { createHost } from '@/lib/resources/hosts/write';
import type { Runtime } from '@/lib/runtime';

/** Not part of the sample data, so that a demo's older data gets it too. */
export async function addChassisHost(runtime: Runtime, name: string): Promise<void> {
  if (await runtime.db.host.count({ where: { name } })) return;
  const description = 'The OVN chassis, whose agent cuts connections and guards against routers';
  await runtime.write(systemActor('sample data'), (write) =>
    createHost(write, { name, description }),
  );
}
