import { navigate } from 'wouter/use-browser-location';
import { useAtMoment } from '../api/queries';
import type { Schemas } from '../api/types';
import { count } from '../format/units';
import { change, useAddress } from '../view/address';
import { Card, Empty, Loaded } from './Card';
import { Grid, groupName, span, type Square } from './Grid';
import { addressOfName } from './names';

type Group = Schemas['Group'];
type Cell = Schemas['Matrix']['cells'][number];

/** The gravest first. */
const FAULTS = [
  ['down', '×', 'down'],
  ['isolated', 'I', 'isolated'],
  ['degraded', '!', 'with errors'],
  ['unknown', '?', 'with no data'],
] as const;

export function LinkGrid() {
  const { query } = useAddress();
  const [stage, rows, columns] = ['stage', 'rows', 'columns'].map((name) => query.get(name) ?? undefined);
  const matrix = useAtMoment('/matrix', { stage, rows, columns });
  const zoomOut = () => change({ rows: undefined, columns: undefined });

  function square(row: Group, column: Group, cell?: Cell): Square {
    const between = `${groupName(row)} and ${groupName(column)}`;
    if (!cell) return { className: 'none', words: `${between}: no cable is known` };
    const faults = FAULTS.filter(([state]) => cell[state] > 0);
    const [end] = cell.ends;
    return {
      className: faults[0]?.[0] ?? 'up',
      mark: faults[0]?.[1],
      words: `${between}: ${count(cell.cables, 'cable')}, ${faults.map(([state, , words]) => `${cell[state]} ${words}`).join(', ') || 'up'}`,
      choose: () => {
        if (row.devices > 1 || column.devices > 1) change({ rows: span(row), columns: span(column) });
        else navigate(end ? addressOfName('link', end, query) : addressOfName('device', row.first, query));
      },
    };
  }

  const tools = (
    <>
      {(rows ?? columns) && <button onClick={zoomOut}>Show all</button>}
      {matrix.data?.stages === 2 && (
        <select
          aria-label="Stage"
          value={stage ?? '1'}
          onChange={(event) => change({ stage: event.target.value, rows: undefined, columns: undefined })}
        >
          <option value="1">First stage</option>
          <option value="2">Second stage</option>
        </select>
      )}
    </>
  );
  return (
    <Card
      state
      title="Links"
      note={stage === '2' ? 'Elements by the second stage.' : 'Leaves by elements.'}
      tools={tools}
    >
      <Loaded query={matrix}>
        {({ rows, columns, cells }) =>
          rows.length === 0 || columns.length === 0 ? (
            <Empty>No fabric link is known at this time.</Empty>
          ) : (
            <Grid
              label="Links"
              rows={rows}
              columns={columns}
              back={zoomOut}
              square={(row, column, y, x) =>
                square(
                  row,
                  column,
                  cells.find((cell) => cell.row === y && cell.column === x),
                )
              }
              legend={
                <>
                  <span>
                    <i className="up" />
                    up
                  </span>
                  {FAULTS.map(([state, mark, words]) => (
                    <span key={state}>
                      <i className={state}>{mark}</i>
                      {words.replace('with ', '')}
                    </span>
                  ))}
                </>
              }
            />
          )
        }
      </Loaded>
    </Card>
  );
}
