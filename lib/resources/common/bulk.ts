import { isServiceError, ServiceError } from '@/lib/model/errors';

/** Runs `work` on each item in turn. Among several, a refusal says which item it is about. */
export async function eachItem<Item, Result>(
  items: readonly Item[],
  work: (item: Item) => Result | Promise<Result>,
): Promise<Result[]> {
  const results: Result[] = [];
  for (const item of items) {
    try {
      results.push(await work(item));
    } catch (error) {
      if (items.length === 1 || !isServiceError(error)) throw error;
      const message = `Item ${results.length + 1} of ${items.length}: ${error.message}`;
      throw new ServiceError(error.code, message, error.details);
    }
  }
  return results;
}
