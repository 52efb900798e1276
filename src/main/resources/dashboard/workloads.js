// The table of workloads, and the charts and decisions of the one that is picked. The pick lives in the address.
import {REQUESTED, USED, chart} from './charts.js';
import {byId, bytes, contains, cores, el, fetchJson, nameOf, plain, show} from './dom.js';
import {decisionItem} from './feed.js';

const SHOWN = 100;
const filter = byId('workload-filter');
const area = byId('detail-charts');
const idOf = workload => `${workload.kind}/${workload.namespace}/${workload.name}`;
let workloads = [];
let charts;
let forecastCharts = new Map();

const picked = () => workloads.find(workload => `#${encodeURI(idOf(workload))}` === location.hash) ?? workloads[0];

function share(used, requested, format) {
  const bar = el('progress');
  bar.value = requested && used ? Math.min(1, used / requested) : 0;
  return el('td', 'share', bar, `${format(used)} / ${format(requested)}`);
}

function row(workload) {
  const line = el('tr', workload.picked ? 'picked' : '',
    el('td', '', el('button', '', nameOf(workload))),
    el('td', '', ...workload.scalers.map(scaler => el('span', `chip ${scaler}`, scaler))),
    el('td', 'number', `${workload.ready} / ${workload.pods}`),
    share(workload.cpuUsed, workload.cpuRequested, cores),
    share(workload.memoryUsed, workload.memoryRequested, bytes));
  line.addEventListener('click', () => location.hash = encodeURI(idOf(workload)));
  return line;
}

function drawTable() {
  const current = picked();
  const matching = workloads.filter(workload => contains(filter, idOf(workload), ...workload.scalers));
  show(byId('workloads'), matching.slice(0, SHOWN).map(workload => ({...workload, picked: workload === current})), row);
  byId('workloads-note').textContent = matching.length > SHOWN ? `${SHOWN} of ${matching.length} workloads. Filter to see others.`
    : matching.length ? '' : 'No workload to show.';
}

function drawForecasts(forecasts) {
  const kept = new Map();
  for (const {metric, points} of forecasts) {
    const format = {cpu: cores, memory: bytes}[metric] ?? plain;
    kept.set(metric, forecastCharts.get(metric) ?? chart(area, `Forecast of ${metric}`, format, [
      {label: 'actual', colour: 'used'},
      {label: 'forecast', colour: 'predictive', dash: true},
      {label: 'upper', colour: 'band', width: 1},
      {label: 'lower', colour: 'band', width: 1},
    ], {band: [3, 4]}));
    kept.get(metric).draw(['second', 'actual', 'forecast', 'upper', 'lower'].map(field => points.map(point => point[field] ?? null)));
  }
  forecastCharts.forEach((drawn, metric) => kept.has(metric) || drawn.remove());
  forecastCharts = kept;
}

async function drawDetail() {
  const workload = picked();
  byId('detail').hidden = !workload;
  if (!workload) return;
  const {kind, namespace, name} = workload;
  const [{history, forecasts}, decisions] = await Promise.all([
    fetchJson('workload', {kind, namespace, name}),
    fetchJson('explain', {kind, namespace, name}).catch(() => []),
  ]);
  if (!picked() || idOf(picked()) !== idOf(workload)) return;
  charts ??= [
    chart(area, 'CPU, all pods', cores, [USED, REQUESTED]),
    chart(area, 'Memory, all pods', bytes, [USED, REQUESTED]),
    chart(area, 'Replicas', plain, [{label: 'pods', colour: 'requested', steps: true}, {label: 'ready', colour: 'used', steps: true}], {whole: true}),
  ];
  byId('detail-title').textContent = `${kind} ${nameOf(workload)}`;
  charts.forEach((drawn, index) => drawn.draw([history[0], history[1 + 2 * index], history[2 + 2 * index]]));
  drawForecasts(forecasts);
  show(byId('detail-decisions'), decisions.filter(decision => decision.sequence === 0).slice(0, 6), decisionItem);
}

export function showWorkloads(latest) {
  workloads = latest;
  drawTable();
  return drawDetail();
}

filter.addEventListener('input', drawTable);
addEventListener('hashchange', () => showWorkloads(workloads));
