import { useLayoutEffect, useSyncExternalStore } from 'react';

/** A text that the browser keeps, and that every open tab follows. */
export function stored<T extends string>(name: string, fallback: T) {
  const key = `fabric-twin.${name}`;
  const get = () => (localStorage.getItem(key) as T | null) ?? fallback;
  const subscribe = (changed: () => void) => {
    addEventListener('storage', changed);
    return () => removeEventListener('storage', changed);
  };
  return {
    get,
    set(value: T) {
      localStorage.setItem(key, value);
      dispatchEvent(new Event('storage'));
    },
    use: function useStored() {
      return useSyncExternalStore(subscribe, get);
    },
  };
}

export const zone = stored<'utc' | 'local'>('zone', 'utc');
export const theme = stored<'light' | 'dark' | 'system'>('theme', 'system');

const darkSystem = () => matchMedia('(prefers-color-scheme: dark)');

function followSystem(changed: () => void) {
  const media = darkSystem();
  media.addEventListener('change', changed);
  return () => media.removeEventListener('change', changed);
}

/** The theme in force. It is on the document before any chart reads its colours. */
export function useTheme(): 'light' | 'dark' {
  const chosen = theme.use();
  const dark = useSyncExternalStore(followSystem, () => darkSystem().matches);
  const current = chosen === 'system' ? (dark ? 'dark' : 'light') : chosen;
  useLayoutEffect(() => {
    document.documentElement.dataset.theme = current;
  }, [current]);
  return current;
}
