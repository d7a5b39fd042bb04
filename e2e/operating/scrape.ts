/** Every sample, by its name and labels as they are printed. */
export async function scrape(url: string, headers = {}): Promise<Record<string, number>> {
  const response = await fetch(`${url}/metrics`, { headers });
  if (!response.ok) throw new Error(`/metrics gave ${response.status}`);
  const samples = (await response.text()).matchAll(/^([^#\s].*) (\S+)$/gm);
  return Object.fromEntries([...samples].map(([, name, value]) => [name, Number(value)]));
}

export async function readiness(url: string) {
  const response = await fetch(`${url}/readyz`);
  return `${response.status} ${(await response.json()).status}`;
}
