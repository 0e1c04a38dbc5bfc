import { useState } from 'react';
import { navigate } from 'wouter/use-browser-location';
import { addressOfName, PageLink } from '../parts/names';
import { useAddress } from '../view/address';
import { theme, useTheme } from '../view/preferences';
import { LoginButton } from './Login';
import { NameInput } from './NameInput';

/** Each page of the menu, and the pages that lie under it. */
const MENU: [title: string, path: string, under?: RegExp][] = [
  ['Fabric', '/'],
  ['Incidents', '/incidents', /^\/incidents\//],
  ['Devices', '/devices', /^\/(device|link|port|voq|host)$/],
  ['Jobs', '/jobs', /^\/job$/],
  ['Cables', '/cables'],
  ['What-if', '/what-if'],
  ['Maintenance', '/maintenance'],
  ['Targets', '/targets'],
];

export function Header() {
  const { path, query } = useAddress();
  const [typed, setTyped] = useState('');
  const other = useTheme() === 'dark' ? 'light' : 'dark';
  return (
    <header className="top">
      <PageLink to="/" className="brand">
        Fabric Twin
      </PageLink>
      <nav aria-label="Pages">
        {MENU.map(([title, to, under]) => (
          <PageLink key={to} to={to} aria-current={path === to || under?.test(path) ? 'page' : undefined}>
            {title}
          </PageLink>
        ))}
      </nav>
      <search>
        <NameInput
          label="Search"
          placeholder="Find any name"
          shortcut="/"
          value={typed}
          onChange={setTyped}
          onPick={(match) => {
            setTyped('');
            navigate(addressOfName(match.kind, match.name, query));
            setTimeout(() => document.getElementById('page')?.focus({ preventScroll: true }));
          }}
        />
      </search>
      <button
        className="quiet"
        onClick={() => theme.set(other)}
        aria-label={`Use the ${other} theme`}
        title={`Use the ${other} theme`}
      >
        <svg viewBox="0 0 16 16" width="16" height="16" aria-hidden>
          <circle cx="8" cy="8" r="6.5" fill="none" stroke="currentColor" strokeWidth="1.5" />
          <path d="M8 1.5a6.5 6.5 0 0 1 0 13z" fill="currentColor" />
        </svg>
      </button>
      <LoginButton />
    </header>
  );
}
