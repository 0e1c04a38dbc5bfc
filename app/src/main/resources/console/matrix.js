// The fabric as a grid. A large fabric comes in blocks of devices, and choosing a block zooms in on it.
import { byId, count, element } from './format.js';

const STATES = [['down', '×', 'down'], ['isolated', 'I', 'isolated'], ['degraded', '!', 'with errors'], ['unknown', '?', 'with no data']];
const MOVES = { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [-1, 0], ArrowDown: [1, 0] };

const label = (group) => (group.devices === 1 ? group.first : `${group.first} … ${group.last}`);
const range = (group) => `${group.from}-${group.to}`;

export class Matrix {
  #table = byId('matrix');
  #zooms = [];
  #stage = 1;
  #focus = [0, 1];
  #drawn = '';
  #reload;
  #drain;

  constructor(reload, drain) {
    this.#reload = reload;
    this.#drain = drain;
    this.#table.addEventListener('keydown', (event) => this.#onKey(event));
    this.#table.addEventListener('focusin', ({ target }) => {
      this.#cellAt(this.#focus)?.setAttribute('tabindex', -1);
      this.#focus = [target.parentElement.rowIndex, target.cellIndex];
      target.setAttribute('tabindex', 0);
      byId('cell-detail').textContent = target.title;
    });
  }

  get parameters() {
    return { stage: this.#stage, ...this.#zooms.at(-1) };
  }

  reset() {
    this.#zooms = [];
    this.#stage = 1;
  }

  show(matrix) {
    const drawing = JSON.stringify([matrix, this.parameters]);
    if (drawing === this.#drawn) return;
    this.#drawn = drawing;
    const hadFocus = this.#table.parentElement.parentElement.contains(document.activeElement);
    const cells = new Map(matrix.cells.map((cell) => [`${cell.row} ${cell.column}`, cell]));
    this.#table.replaceChildren(
      element('thead', {}, element('tr', {}, element('td', { tabindex: -1 }), matrix.columns.map((group) => this.#heading(group, 'col')))),
      element('tbody', {}, matrix.rows.map((row, r) =>
        element('tr', {}, this.#heading(row, 'row'), matrix.columns.map((column, c) => this.#cell(cells.get(`${r} ${c}`), row, column))))));
    this.#showControls(matrix);
    const current = this.#cellAt(this.#focus) ?? this.#cellAt([0, 1]);
    current?.setAttribute('tabindex', 0);
    if (hadFocus) current?.focus();
  }

  #showControls(matrix) {
    const button = (text, onclick, attributes) => element('button', { type: 'button', onclick, ...attributes }, text);
    const stage = (number, text) => button(text, () => {
      this.#stage = number;
      this.#zooms = [];
      this.#reload();
    }, { 'aria-pressed': this.#stage === number });
    const devices = (groups) => groups.reduce((sum, group) => sum + group.devices, 0).toLocaleString('en-US');
    const blocks = [...matrix.rows, ...matrix.columns].some((group) => group.devices > 1);
    const summary = matrix.cells.length === 0
      ? 'No link with a known peer at this time.'
      : `${devices(matrix.rows)} by ${devices(matrix.columns)} devices.${blocks ? ' Choose a block to zoom in.' : ''}`;
    byId('matrix-controls').replaceChildren(
      ...(matrix.stages > 1 ? [stage(1, 'Leaves to first stage'), stage(2, 'First to second stage')] : []),
      ...(this.#zooms.length > 0 ? [button('Zoom out', () => this.#zoomOut())] : []),
      summary);
  }

  #heading(group, scope) {
    const single = group.devices === 1;
    const [tone, mark, state] = group.down > 0 ? ['bad', '× ', ` (${group.down} down)`]
      : group.silent > 0 ? ['blank', '? ', ` (${group.silent} not reporting)`] : ['', '', ''];
    return element('th', {
      scope,
      tabindex: -1,
      class: tone,
      title: `${label(group)}${state}: choose to ${single ? 'see what draining it does' : 'zoom in'}`,
      onclick: () => (single ? this.#drain(group.first) : this.#zoomIn({ [scope === 'row' ? 'rows' : 'columns']: range(group) })),
    }, element('span', {}, mark + label(group)));
  }

  #cell(cell, row, column) {
    const pair = `${label(row)} to ${label(column)}`;
    if (!cell && row.silent + row.down > 0 && column.silent + column.down > 0) {
      return element('td', { class: 'cell unknown', tabindex: -1, title: `${pair}: no data from either end` }, '?');
    }
    if (!cell) return element('td', { class: 'cell none', tabindex: -1, title: `${pair}: not cabled` });
    const faults = STATES.filter(([state]) => cell[state] > 0);
    const detail = faults.map(([state, , words]) => `${cell[state]} ${words}`).join(', ') || 'all up';
    const title = `${pair}: ${count(cell.cables, 'cable')}, ${detail}${cell.examples.length ? ` (${cell.examples.join('; ')})` : ''}`;
    const [state, mark] = faults[0] ?? ['up', '·'];
    return element('td', {
      class: `cell ${state}`,
      tabindex: -1,
      title,
      'aria-label': title,
      onclick: () => row.devices * column.devices > 1 && this.#zoomIn({ rows: range(row), columns: range(column) }),
    }, mark + (cell[state] ?? ''));
  }

  #zoomIn(ranges) {
    this.#zooms.push({ ...this.#zooms.at(-1), ...ranges });
    this.#reload();
  }

  #zoomOut() {
    if (this.#zooms.pop()) this.#reload();
  }

  #cellAt([row, column]) {
    return this.#table.rows[row]?.cells[column];
  }

  #onKey(event) {
    const move = MOVES[event.key];
    if (move) this.#cellAt([this.#focus[0] + move[0], this.#focus[1] + move[1]])?.focus();
    else if (event.key === 'Enter' || event.key === ' ') event.target.click();
    else if (event.key === 'Escape') this.#zoomOut();
    else return;
    event.preventDefault();
  }
}
