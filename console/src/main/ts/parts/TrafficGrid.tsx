import { navigate } from 'wouter/use-browser-location';
import { useAtMoment } from '../api/queries';
import { bitRate } from '../format/units';
import { change, useAddress } from '../view/address';
import { Card, Empty, Loaded } from './Card';
import { Grid, groupName, span } from './Grid';
import { addressOfName } from './names';

export function TrafficGrid() {
  const { query } = useAddress();
  const [senders, receivers] = ['senders', 'receivers'].map((name) => query.get(name) ?? undefined);
  const traffic = useAtMoment('/traffic', { rows: senders, columns: receivers });
  const zoomOut = () => change({ senders: undefined, receivers: undefined });
  return (
    <Card
      state
      title="Who talks to whom"
      note="Each row sends to the columns."
      tools={(senders ?? receivers) && <button onClick={zoomOut}>Show all</button>}
    >
      <Loaded query={traffic}>
        {({ rows, columns, cells }) => {
          if (cells.length === 0)
            return (
              <Empty>
                No traffic between these leaves is known at this time. It takes byte counters of VOQs or ports.
              </Empty>
            );
          const most = Math.max(...cells.map(({ bps }) => bps));
          return (
            <Grid
              label="Traffic"
              rows={rows}
              columns={columns}
              back={zoomOut}
              square={(row, column, y, x) => {
                const cell = cells.find((each) => each.row === y && each.column === x);
                return {
                  className: 'idle',
                  shade: cell && Math.sqrt(cell.bps / most),
                  words: `${groupName(row)} → ${groupName(column)}: ${cell ? bitRate(cell.bps) : 'no known traffic'}${cell?.guessed ? ', guessed' : ''}`,
                  choose: () =>
                    row.devices > 1 || column.devices > 1
                      ? change({ senders: span(row), receivers: span(column) })
                      : navigate(addressOfName('device', column.first, query)),
                };
              }}
              legend={
                <>
                  <span>
                    0<i className="ramp" />
                    {bitRate(most)}
                  </span>
                  {cells.some(({ guessed }) => guessed) && <span>Some of it is guessed from port totals.</span>}
                </>
              }
            />
          );
        }}
      </Loaded>
    </Card>
  );
}
