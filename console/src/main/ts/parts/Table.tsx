import { useState, type ReactNode } from 'react';
import type { Estimate } from '../api/types';
import { byName, estimate, whole, type Unit } from '../format/units';
import { Empty } from './Card';

export interface Column<Row> {
  title: string;
  cell: (row: Row) => ReactNode;
  /** What it is sorted by. Numbers sort downward first, and what is unknown comes last. */
  by?: (row: Row) => string | number | null | undefined;
  numeric?: boolean;
  /** It is left out where no row has a value, as for a counter that the box does not export. */
  optional?: boolean;
}

const UNKNOWN = (
  <span className="muted" title="Unknown">
    –
  </span>
);
const PAGE_ROWS = 200;

export function numberColumn<Row>(
  title: string,
  by: (row: Row) => number | null | undefined,
  unit: Unit,
  alarming?: (value: number) => boolean,
): Column<Row> {
  const cell = (row: Row) => {
    const value = by(row);
    return value == null ? UNKNOWN : <span className={alarming?.(value) ? 'alarming' : undefined}>{unit(value)}</span>;
  };
  return { title, cell, by, numeric: true, optional: true };
}

export function estimateColumn<Row>(title: string, of: (row: Row) => Estimate | undefined, unit: Unit): Column<Row> {
  const cell = (row: Row) => {
    const { figure, band } = estimate(of(row), unit);
    return figure === 'unknown' ? (
      UNKNOWN
    ) : (
      <span title={of(row)?.basis}>
        {figure}
        {band && <small className="band">{band}</small>}
      </span>
    );
  };
  return { title, cell, by: (row) => of(row)?.value ?? of(row)?.low, numeric: true, optional: true };
}

interface Props<Row> {
  rows: Row[];
  columns: Column<Row>[];
  rowKey: (row: Row) => string;
  empty: ReactNode;
  /** How many rows show before more are asked for. */
  first?: number;
}

/** Rows come in the order given, until a heading is chosen. */
export function Table<Row>({ rows, columns, rowKey, empty, first = 12 }: Props<Row>) {
  const [order, setOrder] = useState<{ title: string; down: boolean }>();
  const [limit, setLimit] = useState(first);
  if (rows.length === 0) return <Empty>{empty}</Empty>;
  const shown = columns.filter(({ optional, by }) => !optional || rows.some((row) => by?.(row) != null));
  const by = shown.find(({ title }) => title === order?.title)?.by;
  const sorted = by ? rows.toSorted((a, b) => compare(by(a), by(b), order?.down ? -1 : 1)) : rows;
  return (
    <>
      <div className="scroll">
        <table>
          <thead>
            <tr>
              {shown.map(({ title, by, numeric = false }) => (
                <th
                  key={title}
                  scope="col"
                  className={numeric ? 'numeric' : undefined}
                  aria-sort={order?.title === title ? (order.down ? 'descending' : 'ascending') : undefined}
                >
                  {by ? (
                    <button onClick={() => setOrder({ title, down: order?.title === title ? !order.down : numeric })}>
                      {title}
                    </button>
                  ) : (
                    title
                  )}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {sorted.slice(0, limit).map((row) => (
              <tr key={rowKey(row)}>
                {shown.map(({ title, cell, numeric }) => (
                  <td key={title} className={numeric ? 'numeric' : undefined}>
                    {cell(row)}
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      {rows.length > limit && (
        <button className="text more" onClick={() => setLimit(limit + PAGE_ROWS)}>
          Show {rows.length - limit > PAGE_ROWS ? `more of ${whole(rows.length)}` : `all ${whole(rows.length)}`}
        </button>
      )}
    </>
  );
}

function compare(
  a: string | number | null | undefined,
  b: string | number | null | undefined,
  direction: number,
): number {
  if (a == null || b == null) return Number(a == null) - Number(b == null);
  return direction * (typeof a === 'number' && typeof b === 'number' ? a - b : byName(String(a), String(b)));
}
