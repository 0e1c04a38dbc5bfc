import { useEffect } from 'react';
import { navigate } from 'wouter/use-browser-location';
import type { Scope } from '../api/types';
import { elapsed, sentence } from '../format/units';
import { HealthBadge, HEALTH } from '../parts/badges';
import { Linked, namesIn, PageLink, Time } from '../parts/names';
import { NO_TIME, queryString } from '../view/address';
import { sameScope, useView, type View } from '../view/view';
import { Timeline } from './Timeline';
import { TimePicker } from './TimePicker';

/** On every page: the fabric's health at the moment shown, how old that knowledge is, and the way to another time or run. */
export function StatusBar() {
  const view = useView();
  const { overview, trust, problem } = view;
  const health = trust === 'offline' || !overview ? 'unknown' : overview.health;
  useEffect(() => {
    document.title = `${trust === 'past' ? 'Past' : HEALTH[health][1]} · Fabric Twin`;
  }, [health, trust]);
  return (
    <section className={`status ${HEALTH[health][0]}`} aria-label="Health and time">
      <div className="headline">
        <span id="health" role="status">
          <HealthBadge health={health} />
        </span>
        <span id="reason">
          <Linked
            text={sentence(problem ?? overview?.reason ?? '')}
            names={overview?.open_incidents.flatMap(namesIn) ?? []}
          />
        </span>
        <span id="age" className={`age ${trust}`}>
          <Age view={view} />
        </span>
      </div>
      <div className="controls">
        <RunPicker />
        <TimePicker />
      </div>
      {overview && <Timeline />}
    </section>
  );
}

function Age({ view: { overview, trust, atMs } }: { view: View }) {
  if (!overview?.data_time || overview.age_s === null) return 'No data';
  const age = elapsed(1000 * overview.age_s);
  if (trust === 'live') return `Live, ${age} old`;
  if (trust === 'past')
    return (
      <>
        As of <Time of={atMs} withZone />
      </>
    );
  return (
    <>
      Stale since <Time of={overview.data_time} withZone />
    </>
  );
}

function RunPicker() {
  const { scope, runs } = useView();
  const all = [runs.watched, ...runs.runs, scope].filter(
    (run, index, list) => list.findIndex((other) => sameScope(run, other)) === index,
  );
  const oneFabric = all.every((run) => run.fabric === scope.fabric);
  const open = (run?: Scope) => navigate(`/${queryString({ ...run })}`);
  return (
    <select
      aria-label="Fabric and run"
      value={all.findIndex((run) => sameScope(run, scope))}
      onChange={(event) => open(all[Number(event.target.value)])}
    >
      {all.map((run, index) => (
        <option key={index} value={index}>
          {oneFabric && run.fabric === 'default' ? run.run : `${run.fabric} / ${run.run}`}
        </option>
      ))}
    </select>
  );
}

/** Says above the page why it must not be taken for the fabric as it is. */
export function Banner() {
  const { scope, runs, trust, overview } = useView();
  return (
    <>
      {trust === 'offline' && (
        <p className="banner bad" role="alert">
          Nothing on this page is current. It will catch up by itself once Fabric Twin answers.
        </p>
      )}
      {trust === 'stale' && overview?.data_time && (
        <p className="banner warn" role="alert">
          The state below is the last that was known, at <Time of={overview.data_time} withZone />. The fabric may have
          changed since: <PageLink to="/targets">check the targets</PageLink>.
        </p>
      )}
      {scope.run !== 'live' && !sameScope(scope, runs.watched) && (
        <p className="banner">
          This is the stored run {scope.run}, not the fabric as it is.{' '}
          <PageLink to="/" with={{ ...NO_TIME, ...runs.watched }}>
            Go to {runs.watched.run}
          </PageLink>
        </p>
      )}
    </>
  );
}
