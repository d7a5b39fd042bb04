/** Caches a pure function by the identity of its argument, for as long as that lives. */
export function remembered<Key extends object, Result>(
  compute: (key: Key) => Result,
): (key: Key) => Result {
  const results = new WeakMap<Key, Result>();
  return (key) => {
    if (!results.has(key)) results.set(key, compute(key));
    return results.get(key) as Result;
  };
}

export function rememberedPair<First extends object, Second extends object, Result>(
  compute: (first: First, second: Second) => Result,
): (first: First, second: Second) => Result {
  const withFirst = remembered((first: First) =>
    remembered((second: Second) => compute(first, second)),
  );
  return (first, second) => withFirst(first)(second);
}
