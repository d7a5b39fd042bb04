import type { FullImpact, ImpactEffect } from '@/lib/model/schemas/impact';

type FullCase = FullImpact['cases'][number];

/** In port ranges, of which each takes about 35 bytes. The rest of an effect counts as ten. */
const MOST = { inCase: 3000, inProject: 10_000 };
const EFFECT_SIZE = 10;
const MOST_NOTES = 20;

/** Bounds what one project's cases spell out, in replies and in the activity log. What is left out is counted. */
export function withinBudget(cases: readonly FullCase[]): FullCase[] {
  let left = MOST.inProject;
  return cases
    .toSorted((a, b) => b.interface_count - a.interface_count)
    .map(({ effects, notes, adopted, ...rest }) => {
      const listed = fitting(effects, Math.min(left, MOST.inCase));
      left -= listed.reduce((sum, effect) => sum + sizeOf(effect), 0);
      const opens = countOpening(effects) - countOpening(listed);
      const closes = effects.length - listed.length - opens;
      const moreNotes = notes.length - MOST_NOTES;
      return {
        ...rest,
        effects: listed,
        ...(opens + closes > 0 && { more_effects: { opens, closes } }),
        notes:
          moreNotes > 1
            ? [...notes.slice(0, MOST_NOTES), `And ${moreNotes} more such notes`]
            : notes,
        adopted:
          adopted &&
          (listed.length < effects.length
            ? { ...adopted, unlisted: adopted.unlisted.slice(0, listed.length) }
            : adopted),
      };
    });
}

/** What opens and what closes take turns, so that many of one never hide the other. */
function fitting(effects: readonly ImpactEffect[], room: number): ImpactEffect[] {
  const places = { opens: 0, closes: 0 };
  const inTurn = effects
    .map((effect) => ({ effect, place: places[effect.effect]++ }))
    .sort((a, b) => a.place - b.place);
  const chosen = new Set<ImpactEffect>();
  let used = 0;
  for (const { effect } of inTurn) {
    if (used >= room) break;
    chosen.add(effect);
    used += sizeOf(effect);
  }
  return effects.filter((effect) => chosen.has(effect));
}

function sizeOf({ services }: ImpactEffect): number {
  return services.protocols.reduce((size, { ports }) => size + (ports?.length ?? 1), EFFECT_SIZE);
}

function countOpening(effects: readonly ImpactEffect[]): number {
  return effects.filter(({ effect }) => effect === 'opens').length;
}
