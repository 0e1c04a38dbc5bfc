import type { ReactNode } from 'react';
import type { Query } from '../api/queries';
import type { Estimate } from '../api/types';
import { estimate, sentence, type Unit } from '../format/units';
import { useView } from '../view/view';

export function PageHead({
  kind,
  title,
  badge,
  note,
  children,
}: {
  kind?: ReactNode;
  title: ReactNode;
  badge?: ReactNode;
  note?: ReactNode;
  children?: ReactNode;
}) {
  return (
    <header className="page-head">
      <div>
        {kind && <p className="kind">{kind}</p>}
        <div className="row">
          <h1>{title}</h1>
          <span className="state row">{badge}</span>
        </div>
        {note && <p className="note">{note}</p>}
      </div>
      <div className="row">{children}</div>
    </header>
  );
}

/** A card that shows the `state` of one moment loses its colours once that is stale. */
export function Card({
  title,
  note,
  tools,
  state,
  children,
}: {
  title: string;
  note?: ReactNode;
  tools?: ReactNode;
  state?: boolean;
  children: ReactNode;
}) {
  return (
    <section className={state ? 'card state' : 'card'} aria-label={title}>
      <header>
        <h2>{title}</h2>
        {note && <p className="muted">{note}</p>}
        {tools && <div className="row tools">{tools}</div>}
      </header>
      {children}
    </section>
  );
}

export function Problem({ children }: { children?: string }) {
  return children ? (
    <p className="problem" role="alert">
      {sentence(children).replace(/[^.?]$/, '$&.')}
    </p>
  ) : null;
}

export const Empty = ({ children }: { children: ReactNode }) => <p className="empty">{children}</p>;

/** Shows an answer, dimmed while it is of another time or could not be renewed. */
export function Loaded<T>({ query, children }: { query: Query<T>; children: (answer: T) => ReactNode }) {
  const { trust } = useView();
  const problem = query.error && (trust !== 'offline' || query.data === undefined) && (
    <Problem>{query.error.message}</Problem>
  );
  if (query.data === undefined)
    return (
      problem || (
        <p className="empty" aria-busy>
          Loading…
        </p>
      )
    );
  return (
    <>
      {problem}
      <div
        className={problem || query.isPlaceholderData ? 'loaded outdated' : 'loaded'}
        aria-busy={query.isPlaceholderData}
      >
        {children(query.data)}
      </div>
    </>
  );
}

export const Figures = ({ children }: { children: ReactNode }) => <dl className="figures state">{children}</dl>;

export function Figure({
  title,
  note,
  tone,
  children,
}: {
  title: string;
  note?: ReactNode;
  tone?: string | false;
  children: ReactNode;
}) {
  return (
    <div>
      <dt>{title}</dt>
      <dd className={`figure ${children === 'unknown' ? 'muted' : tone || ''}`}>{children}</dd>
      {note && <dd className="muted">{note}</dd>}
    </div>
  );
}

export function EstimateFigure({
  title,
  of,
  unit,
  tone,
  where,
}: {
  title: string;
  of: Estimate | undefined;
  unit: Unit;
  tone?: string | false;
  where?: ReactNode;
}) {
  const { figure, band } = estimate(of, unit);
  const note = figure === 'unknown' ? '' : [band, of?.basis].filter(Boolean).join(', ');
  return (
    <Figure
      title={title}
      tone={tone}
      note={
        <>
          {where}
          {where && note && ' · '}
          {note}
        </>
      }
    >
      {figure}
    </Figure>
  );
}
