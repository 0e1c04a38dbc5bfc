import { stored } from '../view/preferences';

/** Kept for the browser, not the tab, so that an alert's link opens logged in. */
export const token = stored<string>('token', '');

/** The name that goes on this person's changes. */
export const author = stored<string>('author', '');

/** The link that the product prints holds the token in its fragment, which must not stay in the address to be copied. */
export function takeTokenFromAddress() {
  const given = /^#token=([!-~]+)$/.exec(location.hash)?.[1];
  if (given) {
    token.set(given);
    history.replaceState(null, '', location.pathname + location.search);
  }
}
