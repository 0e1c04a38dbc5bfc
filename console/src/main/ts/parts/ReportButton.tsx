import { useMutation } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { send } from '../api/client';
import type { Parameters } from '../view/address';
import { useView } from '../view/view';
import { Problem } from './Card';

const KEPT_MS = 60_000;

/** Saves a report as a file. A plain link could not send the token. */
export function ReportButton({ of, file, children }: { of: Parameters; file: string; children: ReactNode }) {
  const { scope } = useView();
  const report = useMutation({
    mutationFn: async () => (await send('/report', { ...scope, ...of })).blob(),
    onSuccess: (page) => {
      const href = URL.createObjectURL(page);
      Object.assign(document.createElement('a'), { href, download: `${file}.html` }).click();
      setTimeout(() => URL.revokeObjectURL(href), KEPT_MS);
    },
  });
  return (
    <>
      <button disabled={report.isPending} onClick={() => report.mutate()}>
        {children}
      </button>
      <Problem>{report.error?.message}</Problem>
    </>
  );
}
