// Polls the controller, and draws the header and the cluster's charts.
import {REQUESTED, USED, chart} from './charts.js';
import {byId, bytes, cores, el, fetchJson, show} from './dom.js';
import {refreshFeed, restartFeed} from './feed.js';
import {showGroups} from './groups.js';
import {showWorkloads} from './workloads.js';

const REFRESH_MS = 2000;
const ROLE_NOTES = {
  standby: 'This replica is a standby. Only the leader decides: forward a port to the holder of Lease trimtab.',
  observer: 'Observing: these decisions are not carried out.',
};
const lines = [USED, REQUESTED, {label: 'allocatable', colour: 'faint', dash: true, steps: true, width: 1}];
const cpu = chart(byId('cluster'), 'CPU', cores, lines);
const memory = chart(byId('cluster'), 'Memory', bytes, lines);

const showBanners = texts => show(byId('banners'), texts.filter(Boolean), text => el('p', '', text));

function scalerChip([scaler, problems]) {
  const chip = el('span', `chip ${problems.length ? 'waiting' : scaler}`, problems.length ? `${scaler}: ${problems[0][0]}` : scaler);
  chip.title = problems.map(([, message]) => message).join('\n');
  return chip;
}

function showScalers(decisions) {
  const idle = ['Waiting', 'StandingDown', 'PassFailed'];
  const scalers = Object.entries(Object.groupBy(decisions, decision => decision.scaler)).sort().map(([scaler, own]) =>
    [scaler, own.filter(decision => idle.includes(decision.reason)).map(decision => [decision.reason, decision.message])]);
  show(byId('scalers'), scalers, scalerChip);
}

async function refresh() {
  try {
    const [overview] = await Promise.all([fetchJson('overview'), refreshFeed()]);
    const [times, ...series] = overview.cluster;
    byId('role').textContent = overview.role;
    showBanners([ROLE_NOTES[overview.role], overview.brake]);
    showScalers(overview.scalers);
    cpu.draw([times, ...series.slice(0, 3)]);
    memory.draw([times, ...series.slice(3)]);
    showGroups(overview.groups);
    await showWorkloads(overview.workloads);
  } catch (failure) {
    showBanners([`Trimtab does not answer, so this page is out of date: ${failure.message}`]);
    restartFeed();
  }
}

async function keepRefreshing() {
  if (!document.hidden) await refresh();
  setTimeout(keepRefreshing, REFRESH_MS);
}

keepRefreshing();
