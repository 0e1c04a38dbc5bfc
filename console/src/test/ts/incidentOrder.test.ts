import assert from 'node:assert/strict';
import { test } from 'node:test';
import type { Incident } from '../../main/ts/api/types';
import { causesFirst } from '../../main/ts/parts/incidentOrder';

const incident = (
  id: string,
  severity: Incident['severity'],
  more: { cause?: string; end?: string; acknowledged?: object } = {},
) => ({
  id,
  severity,
  cause: '',
  start: '2026-03-01T02:00:00Z',
  end: null,
  ...more,
});
const order = (...incidents: ReturnType<typeof incident>[]) =>
  causesFirst(incidents).map(({ incident, depth }) => '>'.repeat(depth) + incident.id);

await test('a cause stands above its consequences, and ranks as the gravest of them', () => {
  assert.deepEqual(
    order(incident('optic', 'warning'), incident('spare', 'critical', { cause: 'link' }), incident('link', 'warning')),
    ['link', '>spare', 'optic'],
  );
});

await test('what is nobody’s comes before what is acknowledged or over', () => {
  assert.deepEqual(
    order(
      incident('over', 'critical', { end: '2026-03-01T03:00:00Z' }),
      incident('taken', 'critical', { acknowledged: {} }),
      incident('new', 'warning'),
    ),
    ['new', 'taken', 'over'],
  );
});

await test('an incident whose cause is not listed is still shown', () => {
  assert.deepEqual(order(incident('orphan', 'warning', { cause: 'gone' })), ['orphan']);
});
