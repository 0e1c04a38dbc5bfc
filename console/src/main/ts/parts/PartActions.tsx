import { NO_TIME } from '../view/address';
import { PageLink } from './names';

/** What one asks, and does, before touching a part. */
export function PartActions({ name, drains = true }: { name: string; drains?: boolean }) {
  return (
    <>
      {drains && (
        <PageLink className="button" to="/what-if" with={{ drain: name }}>
          What if I drain it?
        </PageLink>
      )}
      <PageLink className="button" to="/maintenance" with={{ ...NO_TIME, parts: name }}>
        Plan maintenance
      </PageLink>
    </>
  );
}
