import { InvalidArgumentError } from 'commander';

import { DEFAULT_DRIVER_ORDER } from '@/lib/binding/registry';
import { isDistinct } from '@/lib/model/schemas/standard';

export function parseDriverOrder(typed: string): string[] {
  const names = typed.split(',').map((name) => name.trim());
  if (isDistinct(names) && names.every((name) => DEFAULT_DRIVER_ORDER.includes(name))) return names;
  const known = DEFAULT_DRIVER_ORDER.join(', ');
  throw new InvalidArgumentError(`Give some of ${known}, each once, with commas between them.`);
}
