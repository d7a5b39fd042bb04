// Each list is in order of precedence: Edge also says Chrome, and Chrome also says Safari.
const BROWSERS = {
  Edge: /Edg\w*\//,
  Firefox: /Firefox|FxiOS/,
  Chrome: /Chrome|CriOS/,
  Safari: /Safari/,
};
const SYSTEMS = {
  Android: /Android/,
  iOS: /iPhone|iPad/,
  Windows: /Windows/,
  macOS: /Macintosh/,
  Linux: /Linux/,
};

/** Enough of a User-Agent for people to tell their own sessions apart. */
export function browserName(userAgent: string): string {
  const find = (patterns: Record<string, RegExp>): string | undefined =>
    Object.entries(patterns).find(([, pattern]) => pattern.test(userAgent))?.[0];
  const browser = find(BROWSERS) ?? 'Unknown browser';
  const system = find(SYSTEMS);
  return system ? `${browser} on ${system}` : browser;
}
