import assert from 'node:assert/strict';
import { test } from 'node:test';
import { scaleOf } from '../../main/ts/charts/scale';

const many = (count: number, value: number | null) => Array.from({ length: count }, () => value);

await test('the band of a telemetry gap does not stretch the axis', () => {
  const line = {
    label: 'p99',
    values: [...many(60, 5e3), ...many(40, null)],
    low: many(100, 3e3),
    high: [...many(60, 7e3), ...many(40, 1e9)],
  };
  const { max, log } = scaleOf([line], { log: true });
  assert.ok(max > 7e3 && max < 20e3 && !log, `${max}`);
});

await test('a value is never cut off', () => {
  const { min, max, log } = scaleOf([{ label: 'p99', values: [...many(99, 5e3), 2e8] }], { log: true });
  assert.ok(log && min < 5e3 && max > 2e8);
  assert.ok(scaleOf([{ label: 'headroom', values: [0.5, -0.2] }]).min < -0.2);
});

await test('where a box gives only a band, the band is shown', () => {
  assert.ok(
    scaleOf([{ label: 'p99', values: many(10, null), low: many(10, 3e3), high: many(10, 2e6) }], { log: true }).max >
      2e6,
  );
});
