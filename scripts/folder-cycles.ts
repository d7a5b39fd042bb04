import { groupBy } from '@/lib/policy/group-by';

export interface Import {
  from: string;
  to: string;
}

/**
 * A file counts as part of each folder that holds it, so two folders can form a cycle though no two files do.
 * Gives one import for each step of the first cycle found between a folder's children, or none.
 */
export function findFolderCycle(imports: readonly Import[]): Import[] {
  const steps = imports.map((example) => ({ ...siblingsOf(example), example }));
  const leaving = groupBy(steps, ({ from }) => from);
  const cleared = new Set<string>();

  function walk(node: string, path: typeof steps): typeof steps | undefined {
    const start = path.findIndex(({ from }) => from === node);
    if (start >= 0) return path.slice(start);
    if (cleared.has(node)) return undefined;
    for (const step of leaving.get(node) ?? []) {
      const cycle = walk(step.to, [...path, step]);
      if (cycle) return cycle;
    }
    cleared.add(node);
    return undefined;
  }

  for (const node of leaving.keys()) {
    const cycle = walk(node, []);
    if (cycle) return cycle.map(({ example }) => example);
  }
  return [];
}

/** The two children of the deepest folder that holds both files. */
function siblingsOf({ from, to }: Import): Import {
  const [left, right] = [from.split('/'), to.split('/')];
  const depth = left.findIndex((part, at) => part !== right[at]) + 1;
  return { from: left.slice(0, depth).join('/'), to: right.slice(0, depth).join('/') };
}
