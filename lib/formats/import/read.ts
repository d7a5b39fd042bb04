import { readAwsGroup, readAwsRule } from './aws';
import { PlanBuilder } from './builder';
import { isSpreadsheetHeading } from './columns';
import { decodeFile } from './decode';
import { headingKey, isRecord } from './fields';
import { readJsonValues } from './json';
import { readNeutronGroup, readNeutronRule } from './neutron';
import {
  isOpenstackList,
  OPENSTACK_HEADINGS,
  readOpenstackJson,
  readOpenstackTable,
} from './openstack-list';
import {
  IMPORT_FORMATS,
  ImportError,
  type ImportFormat,
  type ImportLimits,
  type ImportPlan,
  overLimit,
} from './plan';
import { readSpreadsheet } from './spreadsheet';
import { readTable } from './table';

interface Shape {
  format: ImportFormat;
  /** An item that has all of these fields has this shape. */
  marks: string[];
  read(plan: PlanBuilder, item: unknown, position: number): void;
}

const SHAPES: readonly Shape[] = [
  { format: 'aws-groups', marks: ['groupid', 'ippermissions'], read: readAwsGroup },
  { format: 'aws-groups', marks: ['groupid', 'groupname'], read: readAwsGroup },
  { format: 'aws-rules', marks: ['groupid', 'ipprotocol'], read: readAwsRule },
  { format: 'neutron', marks: ['securitygrouprules'], read: readNeutronGroup },
  { format: 'neutron', marks: ['securitygroupid', 'direction'], read: readNeutronRule },
  { format: 'openstack-show', marks: ['name', 'rules'], read: readNeutronGroup },
  { format: 'openstack-show', marks: ['id', 'rules'], read: readNeutronGroup },
];

const ENVELOPE = /^securitygroup(rule)?s?$/;
const NEXT_PAGE = /^nexttoken$|links$/;

/** Tells a file's format and reads it, or throws an `ImportError`. */
export function readImport(
  content: Uint8Array,
  limits: ImportLimits,
  { group }: { group?: string } = {},
): ImportPlan {
  if (content.length > limits.importBytes) throw overLimit(limits.importBytes, 'bytes in a file');
  const plan = new PlanBuilder(limits.importRules, group);
  const text = withoutFence(decodeFile(content, plan));
  if (!/\S/.test(text)) throw new ImportError('The file is empty.');
  const isJson = /^\s*(\{|\/[/*]|\[\s*[[{\]])/.test(text);
  return plan.finish(isJson ? readJson(plan, text, limits) : readText(plan, text, limits));
}

/** Text that was copied from a chat or a wiki. The lines keep their numbers. */
export function withoutFence(text: string): string {
  return text.startsWith('```') ? text.replace(/^```\w*$/gm, '') : text;
}

function readText(plan: PlanBuilder, text: string, limits: ImportLimits): ImportFormat {
  const isKnown = (key: string): boolean =>
    isSpreadsheetHeading(key) || OPENSTACK_HEADINGS.has(key);
  const table = readTable(text, isKnown, limits) ?? refuseUnknown(text);
  if (table.rows.length === 0) throw new ImportError('The file has headings, and no rules.');
  const isList = isOpenstackList(table.headings.map(headingKey));
  (isList ? readOpenstackTable : readSpreadsheet)(plan, table);
  return isList ? 'openstack-list' : 'spreadsheet';
}

function readJson(plan: PlanBuilder, text: string, limits: ImportLimits): ImportFormat {
  const items = readJsonValues(text, limits).flatMap((value) => unwrap(plan, value));
  if (items.length === 0) throw new ImportError('The file holds no groups and no rules.');
  if (items.length > limits.importRules) throw overLimit(limits.importRules, 'rules in one import');
  if (isOpenstackList(keysOf(items[0])) && !shapeOf(items[0])) {
    readOpenstackJson(plan, items);
    return 'openstack-list';
  }
  const first = shapeOf(items.find(shapeOf)) ?? refuseUnknown(text);
  items.forEach((item, index) => (shapeOf(item) ?? first).read(plan, item, index + 1));
  return first.format;
}

/** Takes the groups or rules out of lists and envelopes, such as `{"SecurityGroups": [...]}`. */
function unwrap(plan: PlanBuilder, value: unknown): unknown[] {
  if (Array.isArray(value)) return value.flatMap((item) => unwrap(plan, item));
  if (!isRecord(value) || 'id' in value) return [value];
  const entries = Object.entries(value).map(([name, held]) => ({ key: headingKey(name), held }));
  const inner = entries.filter(({ key, held }) => ENVELOPE.test(key) && Object(held) === held);
  if (inner.length === 0 || entries.some(({ key }) => key === 'name')) return [value];
  if (entries.some(({ key, held }) => NEXT_PAGE.test(key) && leadsOn(held))) {
    plan.warn('It is one page of a longer answer, so groups or rules may be missing.');
  }
  return inner.flatMap(({ held }) => held);
}

function leadsOn(link: unknown): boolean {
  return Array.isArray(link) ? link.some((each) => isRecord(each) && each.rel === 'next') : !!link;
}

function keysOf(item: unknown): string[] {
  return isRecord(item) ? Object.keys(item).map(headingKey) : [];
}

function shapeOf(item: unknown): Shape | undefined {
  const keys = keysOf(item);
  return SHAPES.find(({ marks }) => marks.every((mark) => keys.includes(mark)));
}

function refuseUnknown(text: string): never {
  if (/\bapiVersion"?:/.test(text.slice(0, 10_000))) {
    throw new ImportError('This file holds manifests. Give it to "portcullis apply -f".');
  }
  const { spreadsheet, ...tools } = IMPORT_FORMATS;
  throw new ImportError(
    `The format is not known. Give JSON from ${Object.values(tools).join(', or ')}; ` +
      `or ${spreadsheet} as CSV, with the headings group, direction, protocol, ports and remote.`,
  );
}
