// Polls the controller for the view that the address names, and draws the last answer that it has.
import {address, amend, linkTo} from './address.js';
import {drawCharts} from './charts.js';
import {byId, el, patch} from './dom.js';
import {clock} from './format.js';
import {history} from './history.js';
import {nodes} from './nodes.js';
import {now} from './now.js';
import {object} from './object.js';
import {note} from './parts.js';
import {workloads} from './workloads.js';

const REFRESH_MS = 2000;
const PATIENCE_MS = 3000;
const TYPING_MS = 250;
const ANSWERS_KEPT = 20;
const VIEWS = new Map(Object.entries({now, workloads, nodes, history, object}));
const ROLE_NOTES = {
  standby: 'This replica is a standby. Only the leader decides: forward a port to the holder of Lease trimtab.',
  observer: 'Observing: these decisions are not carried out.',
};
const filters = byId('filters');
const answers = new Map();
let status;
let failure;
let timer;
let round = 0;

const viewOf = state => VIEWS.get(state.view) ?? now;

/** A view keeps its answer while its filters change. */
const keyOf = ({view, kind, namespace, name}) => [view, kind, namespace, name].join('/');

async function fetchJson([path, parameters]) {
  const query = new URLSearchParams(Object.entries(parameters).filter(([, value]) => value));
  const response = await fetch(`api/${path}?${query}`, {signal: AbortSignal.timeout(PATIENCE_MS)});
  const body = await response.json();
  if (!response.ok) throw new Error(body.message);
  return body;
}

function drawHeader(view) {
  patch(byId('views'), [...VIEWS].filter(([, each]) => each.title).map(([name, each]) =>
    el('a', {href: linkTo({view: name}), 'aria-current': each === view ? 'page' : null}, each.title,
      each === now && status?.problemCount > 0 && el('span.count', String(status.problemCount)))));
  patch(byId('scalers'), (status?.scalers ?? []).map(({scaler, state, message}) =>
    el(`span.chip.${message ? 'warning' : scaler}`, {title: message || null}, state === 'running' ? scaler : `${scaler}: ${state}`)));
  const outage = failure && `Trimtab does not answer (${failure}).${status ? ` This is how things stood at ${clock(status.time)}.` : ''}`;
  patch(byId('banners'), [outage, ROLE_NOTES[status?.role], status?.brake].filter(Boolean).map(text => el('p', text)));
}

function draw() {
  const state = address();
  const view = viewOf(state);
  const known = answers.get(keyOf(state));
  drawHeader(view);
  patch(byId('view'), [known ? view.render(state, known) : note(failure ? 'This view was not loaded before Trimtab stopped answering.' : 'Loading.')]);
  drawCharts();
}

async function refresh() {
  clearTimeout(timer);
  const own = ++round;
  const state = address();
  if (!document.hidden) {
    const outcome = await Promise.all(viewOf(state).requests(state).map(fetchJson)).then(pages => ({pages}), error => ({error}));
    if (own !== round) return;
    failure = outcome.error?.message;
    if (outcome.pages) {
      status = outcome.pages[0].status;
      answers.delete(keyOf(state));
      answers.set(keyOf(state), outcome.pages);
      if (answers.size > ANSWERS_KEPT) answers.delete(answers.keys().next().value);
    }
  }
  timer = setTimeout(refresh, REFRESH_MS);
  draw();
}

function follow() {
  const state = address();
  const shown = viewOf(state).filters ?? [];
  filters.hidden = !shown.length;
  for (const control of filters.elements) {
    (control.closest('label') ?? control).hidden = !shown.includes(control.name);
    if (control.type === 'checkbox') control.checked = Boolean(state[control.name]);
    else control.value = state[control.name] ?? '';
  }
  draw();
  refresh();
}

filters.addEventListener('input', ({target}) => {
  amend({[target.name]: target.type === 'checkbox' && !target.checked ? '' : target.value});
  draw();
  clearTimeout(timer);
  timer = setTimeout(refresh, TYPING_MS);
});
filters.addEventListener('submit', event => event.preventDefault());
addEventListener('hashchange', follow);
addEventListener('resize', drawCharts);
document.addEventListener('visibilitychange', refresh);
follow();
