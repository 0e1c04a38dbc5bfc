import { change, useAddress } from '../view/address';

/** Tells whether some texts hold each word of the page's filter. */
export function useFilter(): (...texts: string[]) => boolean {
  const words = (useAddress().query.get('filter') ?? '').toLowerCase().split(/\s+/);
  return (...texts) => words.every((word) => texts.join(' ').toLowerCase().includes(word));
}

export function Filter() {
  const filter = useAddress().query.get('filter') ?? '';
  return (
    <input
      type="search"
      aria-label="Filter"
      placeholder="Filter"
      value={filter}
      onChange={(event) => change({ filter: event.target.value || undefined }, { replace: true })}
    />
  );
}
