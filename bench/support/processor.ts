import { readFile } from 'node:fs/promises';

/** Linux counts a process's time in hundredths of a second. */
const TICK_MS = 10;

/** The milliseconds of processor time that a process, and the programs that it ran, took during the task. */
export async function cpuDuring(pid: number, task: () => Promise<unknown>): Promise<number> {
  const used = async (): Promise<number> => {
    const fields = (await readFile(`/proc/${pid}/stat`, 'utf8')).replace(/.*\) /, '').split(' ');
    return fields.slice(11, 15).reduce((sum, ticks) => sum + Number(ticks), 0) * TICK_MS;
  };
  const before = await used();
  await task();
  return (await used()) - before;
}
