import type { ReactNode } from 'react';

import type { AxisLabel, AxisLabels } from './axis-labels';

interface AxisHeaderProps extends AxisLabels {
  colors: { ink: string; faint: string; line: string };
}

const LEADER_HEIGHT = 10;

/** SVG content, for the screen and the export alike. A leader ties each label to its ports. */
export function AxisHeader({ labels, turned, height, colors }: AxisHeaderProps): ReactNode {
  const foot = height - LEADER_HEIGHT;
  const middle = height - LEADER_HEIGHT / 2;
  const inkOf = (label: AxisLabel): string => (label.isEnd ? colors.faint : colors.ink);
  return labels.map((label) => (
    <g key={label.ports} fontSize={11}>
      {!label.isEnd && (
        <path
          d={`M${label.x} ${foot}C${label.x} ${middle} ${label.anchor} ${middle} ${label.anchor} ${height}`}
          fill="none"
          stroke={colors.line}
        />
      )}
      {turned ? (
        <text transform={`translate(${label.x + 4} ${foot - 3}) rotate(-90)`} fill={inkOf(label)}>
          {label.ports} <tspan fill={colors.faint}>{label.service}</tspan>
        </text>
      ) : (
        <g textAnchor="middle">
          <text x={label.x} y={foot - 18} fill={colors.faint}>
            {label.service}
          </text>
          <text x={label.x} y={foot - 4} fill={inkOf(label)}>
            {label.ports}
          </text>
        </g>
      )}
    </g>
  ));
}
