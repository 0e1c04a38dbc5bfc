import { useQuery } from '@tanstack/react-query';
import { useEffect, useId, useRef, useState, type KeyboardEvent } from 'react';
import { read } from '../api/client';
import type { Schemas } from '../api/types';
import { iso } from '../format/time';
import { useView } from '../view/view';

type Match = Schemas['Match'];

const PAUSE_MS = 150;

interface Props {
  label: string;
  placeholder: string;
  value: string;
  /** The part of the value to look for, where that is not all of it. */
  sought?: string;
  onChange: (text: string) => void;
  onPick: (match: Match) => void;
  /** Only these are offered. Enter then submits the form with what was typed, unless one was chosen. */
  kinds?: Match['kind'][];
  /** A key that brings the focus here from anywhere. */
  shortcut?: string;
}

/** A field that offers the fabric's names as one types. */
export function NameInput({ label, placeholder, value, sought = value, onChange, onPick, kinds, shortcut }: Props) {
  const id = useId();
  const input = useRef<HTMLInputElement>(null);
  const [open, setOpen] = useState(false);
  const [active, setActive] = useState(-1);
  const [wantsFirst, setWantsFirst] = useState(false);
  const found = useMatches(open ? sought.trim() : '');
  const matches = found.data?.matches.filter((match) => kinds?.includes(match.kind) ?? true) ?? [];
  const shown = open && sought.trim() !== '';

  function pick(match: Match) {
    setOpen(false);
    setWantsFirst(false);
    onPick(match);
  }

  // Enter may come before the answer does.
  useEffect(() => {
    if (wantsFirst && matches[0]) pick(matches[0]);
  });

  useEffect(() => {
    const focus = (event: globalThis.KeyboardEvent) => {
      if (event.key === shortcut && !(event.target as Element).matches('input:not([type=range]), textarea, select')) {
        event.preventDefault();
        input.current?.focus();
      }
    };
    addEventListener('keydown', focus);
    return () => removeEventListener('keydown', focus);
  }, [shortcut]);

  function onKeyDown(event: KeyboardEvent) {
    const chosen = shown ? matches[active] : undefined;
    if (event.key === 'ArrowDown' || event.key === 'ArrowUp') {
      event.preventDefault();
      setOpen(true);
      setActive(Math.max(0, Math.min(matches.length - 1, active + (event.key === 'ArrowDown' ? 1 : -1))));
    } else if (event.key === 'Enter' && chosen) {
      event.preventDefault();
      pick(chosen);
    } else if (event.key === 'Enter' && !kinds) {
      setOpen(true);
      setWantsFirst(true);
    } else if (event.key === 'Escape' || event.key === 'Enter') {
      setOpen(false);
    }
  }

  return (
    <div className="combo">
      <input
        ref={input}
        role="combobox"
        aria-label={label}
        aria-expanded={shown}
        aria-controls={id}
        aria-activedescendant={shown && matches[active] ? `${id}-${active}` : undefined}
        autoComplete="off"
        autoCapitalize="off"
        spellCheck={false}
        maxLength={256}
        placeholder={placeholder}
        value={value}
        onChange={(event) => {
          onChange(event.target.value);
          setOpen(true);
          setActive(-1);
          setWantsFirst(false);
        }}
        onBlur={() => setOpen(false)}
        onKeyDown={onKeyDown}
      />
      {shortcut && !value && <kbd aria-hidden>{shortcut}</kbd>}
      <ul
        id={id}
        role="listbox"
        aria-label={label}
        className="popup"
        hidden={!shown}
        onMouseDown={(event) => event.preventDefault()}
      >
        {matches.map((match, index) => (
          <li
            key={match.kind + match.name}
            id={`${id}-${index}`}
            role="option"
            aria-selected={index === active}
            onClick={() => pick(match)}
            ref={(item) => {
              if (index === active) item?.scrollIntoView({ block: 'nearest' });
            }}
          >
            <small>{match.kind === 'voq' ? 'VOQ' : match.kind}</small>
            <span>
              {match.kind === 'incident' ? match.detail : match.name}{' '}
              {match.kind !== 'incident' && <small>{match.detail}</small>}
            </span>
          </li>
        ))}
        {matches.length === 0 && (
          <li role="status" className="muted">
            {found.error?.message ?? (found.data ? 'Nothing has that name' : 'Searching…')}
          </li>
        )}
      </ul>
    </div>
  );
}

function useMatches(q: string) {
  const { scope, atMs } = useView();
  return useQuery({
    queryKey: ['/search', scope, q],
    queryFn: async ({ signal }) => {
      await new Promise((resume) => setTimeout(resume, PAUSE_MS));
      signal.throwIfAborted();
      return read('/search', { ...scope, at: iso(atMs), q });
    },
    enabled: q !== '',
  });
}
