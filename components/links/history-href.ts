export function historyHref(objectId: string): string {
  return `/activity?${new URLSearchParams({ object: objectId })}`;
}
