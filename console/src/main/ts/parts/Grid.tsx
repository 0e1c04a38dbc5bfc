import { useState, type KeyboardEvent, type ReactNode } from 'react';
import type { Schemas } from '../api/types';
import { Name } from './names';

type Group = Schemas['Group'];

export interface Square {
  className: string;
  /** From 0 to 1, for a square that is shaded by a figure. */
  shade?: number;
  mark?: string;
  words: string;
  choose?: () => void;
}

interface Props {
  label: string;
  rows: Group[];
  columns: Group[];
  square: (row: Group, column: Group, y: number, x: number) => Square;
  /** What Escape does. */
  back?: () => void;
  legend: ReactNode;
}

const MOVES: Record<string, [number, number]> = {
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
};

export const groupName = ({ first, last, devices }: Group) => (devices === 1 ? first : `${first} to ${last}`);
export const span = ({ from, to }: Group) => `${from}-${to}`;

/** Devices by devices. It always fits its card, and is one stop for the Tab key: the arrows move within it. */
export function Grid({ label, rows, columns, square, back, legend }: Props) {
  const [[focusY, focusX], setFocus] = useState([0, 0]);
  const [pointed, setPointed] = useState<[number, number]>();
  const squares = rows.map((row, y) => columns.map((column, x) => square(row, column, y, x)));

  function onKeyDown(event: KeyboardEvent<HTMLTableElement>) {
    const move = MOVES[event.key];
    if (event.key === 'Escape') back?.();
    if (!move) return;
    event.preventDefault();
    event.currentTarget.querySelector<HTMLElement>(`[data-at="${focusY + move[0]} ${focusX + move[1]}"]`)?.focus();
  }

  return (
    <>
      <table
        className="grid"
        role="grid"
        aria-label={label}
        onKeyDown={onKeyDown}
        onMouseLeave={() => setPointed(undefined)}
      >
        <thead>
          <tr>
            <td />
            {columns.map((group) => (
              <th key={group.from} scope="col">
                <Heading group={group} />
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((group, y) => (
            <tr key={group.from}>
              <th scope="row">
                <Heading group={group} />
              </th>
              {squares[y]?.map(({ className, shade, mark, words, choose }, x) => (
                <td key={x}>
                  <button
                    className={className}
                    style={
                      shade === undefined
                        ? undefined
                        : {
                            background: `color-mix(in oklab, var(--heat) ${Math.round(12 + 88 * shade)}%, var(--sunken))`,
                          }
                    }
                    data-at={`${y} ${x}`}
                    tabIndex={
                      y === Math.min(focusY, rows.length - 1) && x === Math.min(focusX, columns.length - 1) ? 0 : -1
                    }
                    aria-label={words}
                    onClick={choose}
                    onMouseEnter={() => setPointed([y, x])}
                    onFocus={() => {
                      setFocus([y, x]);
                      setPointed([y, x]);
                    }}
                    onBlur={() => setPointed(undefined)}
                  >
                    {mark}
                  </button>
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
      <div className="grid-legend">{(pointed && squares[pointed[0]]?.[pointed[1]]?.words) ?? legend}</div>
    </>
  );
}

function Heading({ group }: { group: Group }) {
  const trouble = group.down > 0 ? 'down' : group.silent > 0 ? 'silent' : '';
  const title =
    groupName(group) + (trouble && `: ${group.devices > 1 ? `${group.down || group.silent} ` : ''}${trouble}`);
  return (
    <span className={trouble} title={title}>
      {trouble && (group.down > 0 ? '× ' : '? ')}
      {group.devices === 1 ? <Name kind="device" name={group.first} /> : `${group.first}…`}
    </span>
  );
}
