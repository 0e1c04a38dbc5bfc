import { useInRange } from '../api/queries';
import type { Series } from '../api/types';
import { Loaded } from '../parts/Card';
import { Chart, type Look } from './Chart';
import type { Line, Values } from './scale';

/** A line is a column of the store's history. An estimate's band is in the columns named after it. */
export interface ChartSpec extends Look {
  /** It is mostly zero, and is then told in words. */
  rare?: boolean;
  lines: ({ label: string; column: string | ((at: (column: string) => number | null) => number | null) } & Pick<
    Line,
    'dashed' | 'stepped'
  >)[];
}

export type Subject = 'fabric' | 'latency' | 'device' | 'link' | 'port' | 'voq' | 'leaf' | 'host' | 'job';

/** Some charts of one subject's history. It belongs in a `charts` grid, whose cells its charts become. */
export function Charts({
  of,
  name,
  specs,
  titled,
}: {
  of: Subject;
  name?: string;
  specs: ChartSpec[];
  titled?: string;
}) {
  const query = useInRange('/history', { of, name });
  return (
    <Loaded query={query}>
      {(series) => {
        const charts = specs.map((spec) => ({
          spec,
          lines: linesOf(spec, series),
          title: titled ? `${spec.title}: ${titled}` : spec.title,
        }));
        const missing = charts.filter(({ lines }) => lines.length === 0);
        const zero = charts.filter(
          ({ spec, lines }) => spec.rare && lines.length > 0 && !lines.some(({ values }) => values.some(Boolean)),
        );
        const told = (words: string, some: typeof charts) =>
          some.length > 0 && (
            <p className="no-data">
              {words}: {some.map(({ spec }) => spec.title).join('; ')}.
            </p>
          );
        return (
          <>
            {charts
              .filter((chart) => !missing.includes(chart) && !zero.includes(chart))
              .map(({ spec, lines, title }) => (
                <Chart key={title} look={{ ...spec, title }} timesMs={series.times_ms} lines={lines} />
              ))}
            {told('Zero wherever there is data', zero)}
            {told('No data in this range', missing)}
          </>
        );
      }}
    </Loaded>
  );
}

function linesOf(spec: ChartSpec, { times_ms: times, columns }: Series): Line[] {
  const some = (values?: Values) => values?.some((value) => value !== null);
  return spec.lines
    .map(({ column, ...look }, colour): Line => {
      if (typeof column !== 'string')
        return { ...look, colour, values: times.map((_, index) => column((name) => columns[name]?.[index] ?? null)) };
      const end = (which: string) => columns[column.replace(/(_(?:min|max|avg))?$/, `_${which}$1`)];
      return { ...look, colour, values: columns[column] ?? [], low: end('low'), high: end('high') };
    })
    .filter((line) => some(line.values) || some(line.low));
}
