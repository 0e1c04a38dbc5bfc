import { Redirect } from 'wouter';
import { useAtMoment } from '../api/queries';
import { Loaded } from '../parts/Card';
import { addressOfName } from '../parts/names';
import { useAddress } from '../view/address';

/** Leads on to the page of a name that may be of any kind. */
export function PartPage({ name }: { name: string }) {
  const { query } = useAddress();
  return (
    <Loaded query={useAtMoment('/part', { name })}>
      {({ kind }) => <Redirect replace to={addressOfName(kind, name, query)} />}
    </Loaded>
  );
}
