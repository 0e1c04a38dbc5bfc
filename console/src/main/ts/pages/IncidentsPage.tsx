import { iso } from '../format/time';
import { count } from '../format/units';
import { Card, Loaded, PageHead } from '../parts/Card';
import { Filter, useFilter } from '../parts/Filter';
import { IncidentList, useIncidents } from '../parts/IncidentList';
import { PageLink } from '../parts/names';
import { ReportButton } from '../parts/ReportButton';
import { NO_TIME } from '../view/address';
import { useView } from '../view/view';

export function IncidentsPage() {
  const { fromMs, toMs } = useView();
  const query = useIncidents();
  const passes = useFilter();
  const omitted = query.data?.omitted ?? 0;
  return (
    <>
      <PageHead title="Incidents" note="As they stand now: open ones first, and each cause above its consequences.">
        <Filter />
        <ReportButton of={{ from: iso(fromMs), to: iso(toMs) }} file={`report-${iso(toMs).slice(0, 10)}`}>
          Save a report of this range
        </ReportButton>
      </PageHead>
      <Card
        state
        title="In this range"
        note={omitted > 0 && `${count(omitted, 'older one')} left out: choose a shorter range.`}
      >
        <Loaded query={query}>
          {({ incidents }) => (
            <IncidentList
              incidents={incidents.filter((each) =>
                passes(each.title, each.summary, each.subject, each.severity, each.kind),
              )}
              empty={
                incidents.length > 0 ? (
                  'None matches the filter.'
                ) : (
                  <>
                    None in this range.{' '}
                    <PageLink to="/incidents" with={{ ...NO_TIME, last: '7d' }}>
                      Look at the last 7 days
                    </PageLink>
                    .
                  </>
                )
              }
            />
          )}
        </Loaded>
      </Card>
    </>
  );
}
