// Every name is a link to its page, on the same run and time.
import { Fragment, useState, type AnchorHTMLAttributes, type ReactNode } from 'react';
import { Link } from 'wouter';
import type { Incident, Schemas } from '../api/types';
import { dateTime, iso, shortTime, zoneName } from '../format/time';
import { addressOf, NO_TIME, useAddress, type Parameters } from '../view/address';
import { zone } from '../view/preferences';

/** A `part` is a name of which only the server can tell what it is. */
export type Kind = Schemas['Match']['kind'] | 'part';

/** An incident and a job have a time of their own. */
export function addressOfName(kind: Kind, name: string, query: URLSearchParams): string {
  return kind === 'incident'
    ? addressOf(`/incidents/${encodeURIComponent(name)}`, query, NO_TIME)
    : addressOf(`/${kind}`, query, { ...(kind === 'job' && NO_TIME), name });
}

export function PageLink({
  to,
  with: parameters,
  ...rest
}: { to: string; with?: Parameters } & AnchorHTMLAttributes<HTMLAnchorElement>) {
  return <Link {...rest} href={addressOf(to, useAddress().query, parameters)} />;
}

export function Name({ kind, name, children }: { kind: Kind; name: string; children?: ReactNode }) {
  return (
    <Link className="name" href={addressOfName(kind, name, useAddress().query)}>
      {children ?? name}
    </Link>
  );
}

export function Names({ kind, names, limit = 8 }: { kind: Kind; names: string[]; limit?: number }) {
  const [all, setAll] = useState(false);
  const shown = all || names.length <= limit + 1 ? names : names.slice(0, limit);
  return (
    <>
      {shown.map((name, index) => (
        <Fragment key={index}>
          {index > 0 && ', '}
          <Name kind={kind} name={name} />
        </Fragment>
      ))}
      {shown.length < names.length && (
        <>
          {' '}
          <button className="text" onClick={() => setAll(true)}>
            and {names.length - shown.length} more
          </button>
        </>
      )}
    </>
  );
}

/** The twin's words, with a link on each of the names given and on anything written `device|name`, and times in the chosen zone. */
export function Linked({ text, names = [] }: { text: string; names?: string[] }) {
  const known = new Set(names.flatMap((name) => [name, name.split('|')[0]]));
  return text.split(/((?:[:.]|'s)?(?:[\s,;()]+|$))/).map((word, index) => {
    if (/^\d{4}-\d\d-\d\dT[\d:.]+Z$/.test(word) && Date.parse(word)) return <Time key={index} of={word} />;
    return word && (known.has(word) || /^[^|]+\|[^|]/.test(word)) ? <Name key={index} kind="part" name={word} /> : word;
  });
}

export const namesIn = ({ subject, peer, children, impact }: Incident) => [
  subject,
  peer,
  ...children,
  ...(impact ? [...impact.leaves, ...impact.ports, ...impact.top_senders, ...impact.victims] : []),
];

export const linkName = (end: Schemas['LinkWindow']) => `${end.device}|${end.link}`;
export const portName = (port: Schemas['PortWindow']) => `${port.device}|${port.port}`;
export const voqName = (voq: Schemas['VoqWindow']) =>
  [voq.ingress_device, voq.egress_device, voq.egress_port, voq.traffic_class].join('|');
export const deviceOf = (name: string) => name.split('|')[0] ?? name;

/** The date is left out where it is today's, or that of `near`. */
export function Time({ of, near, withZone }: { of: string | number; near?: string; withZone?: boolean }) {
  const shownZone = zone.use();
  const ms = new Date(of).getTime();
  return (
    <time dateTime={iso(ms)} title={`${dateTime(ms, shownZone)} ${zoneName(shownZone)}`}>
      {shortTime(ms, shownZone, near ? Date.parse(near) : undefined)}
      {withZone && ` ${zoneName(shownZone)}`}
    </time>
  );
}
