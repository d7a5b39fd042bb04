// Owns a lab with a guest and a frozen daemon. On Ctrl-C it uses the lab once more, then stops it.
import { startLab } from '@/lib/lab';

const lab = await startLab();
await lab.addGuest({ name: 'guest', interfaceId: 'guest', mac: '02:00:00:00:00:01' });
await lab.pauseDaemon('northd');
process.on('SIGINT', async () => {
  console.log(await lab.vsctl('list-br'));
  await lab.stop();
});
const namespace = await lab.run('readlink', '/proc/self/ns/pid');
console.log(JSON.stringify({ dir: lab.dir, namespace }));
