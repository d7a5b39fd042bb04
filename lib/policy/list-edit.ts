/** The items of a list at the places `kept`, and then `came`, are the next list. */
export interface ListEdit<Item> {
  kept: number[];
  left: Item[];
  came: Item[];
}

/**
 * One pass, with no hashing. It is shortest where what stays keeps its order and new items come last, as in an
 * address group. After any other change it is still exact, but an item may both leave and come.
 */
export function listEdit<Item>(
  was: readonly Item[],
  is: readonly Item[],
  isSame: (a: Item, b: Item) => boolean = (a, b) => a === b,
): ListEdit<Item> {
  const [kept, left]: [number[], Item[]] = [[], []];
  was.forEach((item, at) => {
    if (kept.length < is.length && isSame(item, is[kept.length] as Item)) kept.push(at);
    else left.push(item);
  });
  return { kept, left, came: is.slice(kept.length) };
}
