import { normalizeRule, type RuleDraft } from '@/lib/policy/normalize-rule';
import { quoted } from '@/lib/policy/parsed';
import { formatPrefix, hasHostBits, networkOf, storedPrefix } from '@/lib/policy/prefix';

import {
  ImportError,
  type ImportFormat,
  type ImportPlan,
  type Note,
  overLimit,
  type PlannedGroup,
  type PlannedRule,
  WHOLE_FILE,
} from './plan';

const LONGEST_TEXT = 255;
const MOST_TAGS = 50;

interface Labels {
  description?: string;
  tags?: string[];
}

/** Not an `Error`: a file may hold a hundred thousand, and each would record a stack. */
class Skip {
  constructor(readonly message: string) {}
}

/** Gives up on the entry that is being read. The report says why. */
export function skip(message: string): never {
  throw new Skip(message);
}

/** Collects what a reader finds. An entry is taken whole or not at all. */
export class PlanBuilder {
  hidesAddressGroups = false;
  private readonly groups = new Map<string, PlannedGroup>();
  private readonly rules: PlannedRule[] = [];
  private readonly notes: Note[] = [];
  private readonly listedIds = new Map<number, string>();
  private readonly doubts = new Map<number, string>();
  private place = WHOLE_FILE;
  private entries = 0;
  /** Counts the rules of skipped entries too, since they cost as much to read. */
  private rulesRead = 0;

  constructor(
    private readonly mostRules: number,
    private readonly chosenGroup: string | undefined,
  ) {}

  /** Reads one row, rule or group. Entries may nest. A reader that goes over its rows twice gives their `order`. */
  entry(label: string, read: () => void, order?: number): void {
    // Groups, and AWS's permissions, are entries that are not rules.
    if (++this.entries > 3 * this.mostRules) throw this.tooMany();
    const [outer, rules, notes] = [this.place, this.rules.length, this.notes.length];
    this.place = { order: order ?? this.entries, label };
    try {
      read();
    } catch (error) {
      if (!(error instanceof Skip)) throw error;
      this.rules.length = rules;
      this.notes.length = notes;
      this.notes.push({ place: this.place, level: 'skipped', message: error.message });
    }
    this.place = outer;
  }

  warn(message: string): void {
    this.notes.push({ place: this.place, level: 'warning', message });
  }

  /** Gives the group's key. A group may be mentioned many times; the first with a name counts. */
  group(given: Labels & { id?: string; name?: string; stateful?: boolean }): string {
    const key = given.id || given.name || skip('It names no security group.');
    const name = given.name || key;
    if (Math.max(key.length, name.length) > LONGEST_TEXT) {
      skip(`The group's name or id is longer than ${LONGEST_TEXT} characters.`);
    }
    const known = this.groups.get(key);
    if (known?.stateful !== undefined && known.stateful !== (given.stateful ?? known.stateful)) {
      const cause = `group ${quoted(name)} is given as both stateful and stateless`;
      throw new ImportError(`${this.place.label}: ${cause}.`);
    }
    const isNews = !known || (known.name === key && name !== key);
    const group = isNews
      ? { key, place: this.place, sourceId: given.id || undefined, name, ...this.labels(given) }
      : known;
    this.groups.set(key, { ...group, stateful: given.stateful ?? known?.stateful });
    return key;
  }

  /** The group for rules whose file names none. */
  unnamedGroup(): string {
    if (this.chosenGroup) return this.group({ name: this.chosenGroup });
    const message = 'The file does not say which security group its rules are in. Name one.';
    throw new ImportError(message, 'needs-group');
  }

  rule(group: string, draft: RuleDraft & Labels & { expires_at?: Date | null }): void {
    if (++this.rulesRead > this.mostRules) throw this.tooMany();
    if (Number(draft.remote_ip_prefix?.length) > LONGEST_TEXT) skip('Its address is far too long.');
    const result = normalizeRule(draft);
    if (!result.ok) skip(result.problem.message);
    const typed = result.fields.remote_ip_prefix;
    const prefix = typed === null ? undefined : storedPrefix(typed);
    if (prefix && hasHostBits(prefix)) {
      this.warn(`${typed} has host bits, and means all of ${formatPrefix(networkOf(prefix))}.`);
    }
    this.rules.push({
      place: this.place,
      security_group_id: group,
      expires_at: draft.expires_at ?? null,
      ...result.fields,
      ...this.labels(draft),
    });
  }

  /** For a format that prints no expiry: the id of the rule that is being read. */
  listedAs(id: string): void {
    if (id) this.listedIds.set(this.place.order, id);
  }

  /** The rule that is being read has its narrowest meaning, and the file allows others. */
  doubt(message: string): void {
    this.doubts.set(this.place.order, message);
  }

  finish(format: ImportFormat): ImportPlan {
    const { rules, notes, listedIds, doubts, hidesAddressGroups } = this;
    return {
      format,
      groups: [...this.groups.values()],
      rules,
      notes,
      listedIds,
      doubts,
      hidesAddressGroups,
    };
  }

  private labels({ description = '', tags = [] }: Labels): Required<Labels> {
    if (description.length > LONGEST_TEXT) {
      this.warn(`The description is cut to ${LONGEST_TEXT} characters.`);
    }
    const isFit = (tag: string): boolean => /^[^,]{1,255}$/.test(tag);
    const kept = [...new Set(tags.filter(isFit))].slice(0, MOST_TAGS);
    if (kept.length < new Set(tags).size) {
      this.warn(`Some tags are left out: there may be ${MOST_TAGS}, short and without commas.`);
    }
    return { description: shortened(description), tags: kept };
  }

  private tooMany(): ImportError {
    return overLimit(this.mostRules, 'rules in one import');
  }
}

/** Never cuts a surrogate pair in half, which the database could not store. */
export function shortened(text: string, length = LONGEST_TEXT): string {
  return text.slice(0, length).replace(/\p{Surrogate}$/u, '');
}
