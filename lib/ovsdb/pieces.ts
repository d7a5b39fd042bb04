/** A large JSON object, left as text so that its members can be parsed a few at a time. */
export class Pieces {
  /** `edges` run from just after its opening brace to its closing one, by way of members' ends. */
  constructor(
    private readonly text: Buffer,
    private readonly edges: readonly number[],
  ) {}

  *[Symbol.iterator](): Generator<object> {
    for (let at = 1; at < this.edges.length; at++) {
      const members = this.text.toString('utf8', this.edges[at - 1], this.edges[at]);
      yield JSON.parse(`{${members.replace(/^\s*,/, '')}}`) as object;
    }
  }
}

/** OVSDB carries no NUL, so no real string starts like this. */
const STAND_IN = '\0';

/** Parses all of a message but the objects with these edges, which become `Pieces`. */
export function parseAround(text: Buffer, objects: readonly (readonly number[])[]): unknown {
  let [outline, from] = ['', 0];
  for (const [index, edges] of objects.entries()) {
    outline += text.toString('utf8', from, edges[0]! - 1) + JSON.stringify(STAND_IN + index);
    from = edges.at(-1)! + 1;
  }
  return JSON.parse(outline + text.toString('utf8', from), (_, value: unknown) =>
    typeof value === 'string' && value.startsWith(STAND_IN)
      ? new Pieces(text, objects[Number(value.slice(1))]!)
      : value,
  );
}
