/** `1 port`, `1,024 ports`. The locale is fixed so that server and browser agree. */
export function counted(count: number, one: string, many = `${one}s`): string {
  return `${count.toLocaleString('en-US')} ${count === 1 ? one : many}`;
}

/** Names may be empty; the start of the id then stands in. */
export function nameOf({ id, name }: { id: string; name: string }): string {
  return name.trim() === '' ? id.slice(0, 8) : name;
}
