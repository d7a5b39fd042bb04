import { readdir, readFile } from 'node:fs/promises';

/** The proportional set size of a process and all its descendants, in MiB. */
export async function memoryOf(pid: number): Promise<number> {
  const rollup = await readFile(`/proc/${pid}/smaps_rollup`, 'utf8');
  let total = Number(/^Pss:\s+(\d+) kB/m.exec(rollup)?.[1]) / 1024;
  for (const child of await childrenOf(pid)) total += await memoryOf(child);
  return total;
}

async function childrenOf(pid: number): Promise<number[]> {
  const children: number[] = [];
  for (const name of (await readdir('/proc')).filter((each) => /^\d+$/.test(each))) {
    // Any process may end while the list is read.
    const status = await readFile(`/proc/${name}/status`, 'utf8').catch(() => '');
    if (status.includes(`\nPPid:\t${pid}\n`)) children.push(Number(name));
  }
  return children;
}
