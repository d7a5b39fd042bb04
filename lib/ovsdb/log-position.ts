/**
 * How far a cluster's log has been seen to go. A deposed leader believes in its lead for a moment
 * longer, and only its index shows that its rows are older than ones that we have had.
 */
export class LogPosition {
  private cluster: string | null = null;
  private index = 0;

  /** Moves on to a member's position, or gives the newer index that it falls short of. */
  advance(cluster: string | null, index: number | null): number | undefined {
    if (cluster === this.cluster && (index ?? 0) < this.index) return this.index;
    // A cluster that was made anew counts from the start, and a standalone server not at all.
    this.cluster = cluster;
    this.index = index ?? 0;
    return undefined;
  }
}
