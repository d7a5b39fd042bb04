/** A tag may hold spaces but never a comma, so commas and lines are what separate them. */
export function splitTags(text: string): string[] {
  const tags = text.split(/[,\n]/).map((tag) => tag.trim());
  return [...new Set(tags.filter((tag) => tag !== ''))];
}
