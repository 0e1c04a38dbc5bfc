import assert from 'node:assert/strict';
import { test } from 'node:test';
import { iso, parseTime, shortTime } from '../../main/ts/format/time';

const NOW = Date.parse('2026-03-01T01:00:00Z');
const read = (typed: string, zone: 'utc' | 'local' = 'utc') => {
  const ms = parseTime(typed, zone, NOW);
  return ms && iso(ms);
};

await test('a time is read as people type and paste it', () => {
  assert.equal(read(' now '), '2026-03-01T01:00:00Z');
  assert.equal(read('-15m'), '2026-03-01T00:45:00Z');
  assert.equal(read('2h ago'), '2026-02-28T23:00:00Z');
  assert.equal(read('2026-02-03'), '2026-02-03T00:00:00Z');
  assert.equal(read('2026-02-03 2:14'), '2026-02-03T02:14:00Z');
  assert.equal(read('2026-02-03T02:14:05.250Z'), '2026-02-03T02:14:05.250Z');
  assert.equal(read('2026-02-03 02:14+0100'), '2026-02-03T01:14:00Z');
});

await test('a time of day alone is the last such', () => {
  assert.equal(read('00:30'), '2026-03-01T00:30:00Z');
  assert.equal(read('23:50'), '2026-02-28T23:50:00Z');
});

await test('a local time is in the browser’s zone, unless it names another', () => {
  process.env.TZ = 'Asia/Tokyo';
  assert.equal(read('09:30', 'local'), '2026-03-01T00:30:00Z');
  assert.equal(read('00:30 UTC', 'local'), '2026-03-01T00:30:00Z');
  assert.equal(shortTime(NOW, 'local', NOW), '10:00:00');
});

await test('what is no time is not guessed at', () => {
  for (const typed of ['', 'yesterday', '25:00', '2026-02-30 01:00', '03/01/2026', '-5', 'Z'])
    assert.equal(read(typed), undefined, typed);
});
