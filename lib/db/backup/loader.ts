import type pg from 'pg';

import { quote, type Table } from '../dump/catalogue';
import type { Entry } from '../dump/format';

const BATCH_CHARACTERS = 1 << 20;

/** Puts a backup's entries into empty tables. Names and types in its SQL come from the catalogue. */
export class Loader {
  /** Tables that someone added beside ours, and that no migration makes. */
  readonly leftOut: string[] = [];
  private readonly missing: Map<string, Table>;
  private insert: string | undefined;
  private batch: string[] = [];
  private characters = 0;

  constructor(
    private readonly client: pg.ClientBase,
    tables: readonly Table[],
    private readonly sequences: readonly string[],
  ) {
    this.missing = new Map(tables.map((table) => [table.name, table]));
  }

  async take(entry: Entry): Promise<void> {
    if (Array.isArray(entry)) {
      const row = JSON.stringify(entry);
      this.batch.push(row);
      this.characters += row.length;
      if (this.characters >= BATCH_CHARACTERS) await this.flush();
    } else if ('table' in entry) {
      await this.flush();
      const table = this.missing.get(entry.table);
      this.missing.delete(entry.table);
      if (!table) this.leftOut.push(entry.table);
      this.insert = table && insertInto(table, entry.columns);
    } else if (this.sequences.includes(entry.sequence)) {
      const values = [quote(entry.sequence), entry.last_value, entry.is_called];
      await this.client.query('SELECT setval($1, $2, $3)', values);
    }
  }

  async finish(): Promise<void> {
    await this.flush();
    const [name] = this.missing.keys();
    if (name) throw new Error(`The backup lacks the table ${name}, which its migrations make.`);
  }

  private async flush(): Promise<void> {
    const { insert, batch } = this;
    this.batch = [];
    this.characters = 0;
    if (insert && batch.length > 0) await this.client.query(insert, [`[${batch.join()}]`]);
  }
}

function insertInto({ name, columns }: Table, given: readonly string[]): string {
  const names = columns.map((column) => column.name);
  const odd = [...names, ...given].find((each) => !names.includes(each) || !given.includes(each));
  if (odd !== undefined) {
    throw new Error(`The backup and its migrations disagree about the column ${name}.${odd}.`);
  }
  const values = columns.map(
    (column) => `(value ->> ${given.indexOf(column.name)})::${column.type}`,
  );
  return `INSERT INTO ${quote(name)} (${names.map(quote).join()}) OVERRIDING SYSTEM VALUE
    SELECT ${values.join()} FROM jsonb_array_elements($1)`;
}
