import { compareRanges, formatRange, type PortRange } from '@/lib/policy/port-set';

import { type Axis, clip, isEveryPort, middleOf } from './axis';

export interface NamedRange extends PortRange {
  readonly service?: string;
}

/** Distances are in pixels from the left of the plot. */
export interface AxisLabel {
  readonly ports: string;
  readonly service?: string;
  /** One end of the view, rather than something that is open. */
  readonly isEnd: boolean;
  /** Where the ports are. */
  readonly anchor: number;
  /** The middle of the text, moved aside as far as its neighbours need. */
  readonly x: number;
  readonly room: number;
}

export interface AxisLabels {
  readonly labels: readonly AxisLabel[];
  /** The text is turned on its side, because it would not fit in a line. */
  readonly turned: boolean;
  readonly height: number;
  /** How many ranges have no label until the map is zoomed. */
  readonly omitted: number;
}

type Unplaced = Omit<AxisLabel, 'x' | 'room'>;

/** Of the 11 px monospace type that labels are set in. */
const CHARACTER_WIDTH = 6.7;
const GAP = 10;
const TURNED_ROOM = 14;
const HEIGHTS = { ports: 26, withServices: 42 };

/** Labels every range that there is room for. No two labels ever overlap. */
export function labelAxis(axis: Axis, ranges: readonly NamedRange[]): AxisLabels {
  const wanted = wantedLabels(axis, ranges);
  const inLine = wanted.map((label) => ({ ...label, room: lineRoom(label) }));
  if (inLine.reduce((sum, label) => sum + label.room, 0) <= axis.width) {
    const height = wanted.some((label) => label.service) ? HEIGHTS.withServices : HEIGHTS.ports;
    return { labels: spread(inLine, axis.width), turned: false, height, omitted: 0 };
  }

  const open = wanted.filter((label) => !label.isEnd);
  const kept = thinOut(open, Math.floor(axis.width / TURNED_ROOM));
  const longest = Math.max(0, ...kept.map((label) => fullText(label).length));
  return {
    labels: spread(
      kept.map((label) => ({ ...label, room: TURNED_ROOM })),
      axis.width,
    ),
    turned: true,
    height: Math.ceil(longest * CHARACTER_WIDTH) + 18,
    omitted: open.length - kept.length,
  };
}

function wantedLabels(axis: Axis, ranges: readonly NamedRange[]): Unplaced[] {
  const distinct = new Map<string, NamedRange>();
  for (const range of ranges) {
    const ports = formatRange(range);
    if (isEveryPort(range) || !clip(range, axis.view) || distinct.get(ports)?.service) continue;
    distinct.set(ports, range);
  }
  const open = [...distinct.values()].sort(compareRanges);
  const ends = [...new Set([axis.view.min, axis.view.max])]
    .filter((port) => !open.some(({ min, max }) => min === port || max === port))
    .map((port) => ({
      ports: String(port),
      isEnd: true,
      anchor: port === axis.view.min ? 0 : axis.width,
    }));
  const labels = open.map((range) => ({
    ports: formatRange(range),
    service: range.service,
    isEnd: false,
    anchor: middleOf(axis, range) * axis.width,
  }));
  return [...ends, ...labels].sort((a, b) => a.anchor - b.anchor);
}

function fullText({ ports, service }: Unplaced): string {
  return service ? `${ports} ${service}` : ports;
}

function lineRoom({ ports, service = '' }: Unplaced): number {
  return Math.max(ports.length, service.length) * CHARACTER_WIDTH + GAP;
}

/** Keeps one label from each of `count` equal runs, a well-known service if the run has one. */
function thinOut(labels: Unplaced[], count: number): Unplaced[] {
  if (labels.length <= count) return labels;
  const boundary = (run: number): number => Math.floor((run * labels.length) / count);
  return Array.from({ length: count }, (_, run) =>
    labels.slice(boundary(run), boundary(run + 1)),
  ).flatMap((run) => run.find((label) => label.service) ?? run.slice(0, 1));
}

/** Labels that would overlap form a block, centred on their anchors and kept inside the plot. */
function spread(labels: readonly Omit<AxisLabel, 'x'>[], width: number): AxisLabel[] {
  interface Block {
    members: Omit<AxisLabel, 'x'>[];
    room: number;
    left: number;
  }
  const blockOf = (members: Block['members']): Block => {
    let room = 0;
    let wishes = 0;
    for (const member of members) {
      wishes += member.anchor - room - member.room / 2;
      room += member.room;
    }
    return { members, room, left: Math.min(Math.max(wishes / members.length, 0), width - room) };
  };

  const blocks: Block[] = [];
  for (const label of labels) {
    let block = blockOf([label]);
    for (
      let last = blocks.at(-1);
      last && last.left + last.room > block.left;
      last = blocks.at(-1)
    ) {
      blocks.pop();
      block = blockOf([...last.members, ...block.members]);
    }
    blocks.push(block);
  }

  return blocks.flatMap(({ members, left }) => {
    let right = left;
    return members.map((member) => {
      right += member.room;
      return { ...member, x: right - member.room / 2 };
    });
  });
}
