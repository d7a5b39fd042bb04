/** Names may be empty; the start of the id then stands in. */
export function nameOf({ id, name }: { id: string; name: string }): string {
  return name.trim() || id.slice(0, 8);
}
