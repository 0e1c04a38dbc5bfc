import { useAtMoment } from '../api/queries';
import { byName } from '../format/units';
import { Card, Loaded, PageHead } from '../parts/Card';
import { Filter, useFilter } from '../parts/Filter';
import { DeviceTable } from '../parts/tables';

export function DevicesPage() {
  const devices = useAtMoment('/devices');
  const passes = useFilter();
  return (
    <>
      <PageHead title="Devices" note="Those that do not report, or have links down, come first.">
        <Filter />
      </PageHead>
      <Card state title="At this moment">
        <Loaded query={devices}>
          {({ devices }) => (
            <DeviceTable
              empty="No device matches."
              devices={devices
                .filter((row) => passes(row.device, row.role, row.state))
                .sort(
                  (a, b) =>
                    Number(a.state === 'reporting') - Number(b.state === 'reporting') ||
                    Number(a.links_up === a.links_total) - Number(b.links_up === b.links_total) ||
                    byName(b.role, a.role) ||
                    byName(a.device, b.device),
                )}
            />
          )}
        </Loaded>
      </Card>
    </>
  );
}
