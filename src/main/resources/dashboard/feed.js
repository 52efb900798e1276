// The live feed of decisions.
import {byId, clock, contains, el, fetchJson, nameOf, show} from './dom.js';

const KEPT = 5000;
const SHOWN = 200;
const [filter, scaler, holds] = ['feed-filter', 'feed-scaler', 'feed-holds'].map(byId);
let decisions = [];

export function decisionItem(decision) {
  const facts = Object.entries(decision.facts).map(([name, value]) => `${name}=${value}`);
  if (decision.nextChange) facts.push(`can change at ${clock(decision.nextChange)}`);
  return el('li', '',
    el('time', '', clock(decision.time)),
    el('span', `chip ${decision.scaler}`, decision.scaler),
    el(decision.action === 'hold' ? 'span' : 'strong', decision.warning ? 'warning' : '', `${decision.action} · ${decision.reason}`),
    ' ',
    el('span', 'faint', `${decision.subject.kind} ${nameOf(decision.subject)}`),
    el('div', '', decision.message),
    el('div', 'faint', facts.join(' · ')));
}

function draw() {
  const matching = decisions.filter(decision =>
    (holds.checked || decision.action !== 'hold')
    && (!scaler.value || decision.scaler === scaler.value)
    && contains(filter, decision.action, decision.reason, decision.message, decision.subject.kind,
      ...[decision.subject, ...decision.related].map(nameOf)));
  show(byId('feed'), matching.slice(0, SHOWN), decisionItem);
  byId('feed-note').textContent = matching.length > SHOWN ? `The newest ${SHOWN} of ${matching.length}. Filter to see others.`
    : matching.length ? '' : 'No decision matches.';
}

export async function refreshFeed() {
  const added = await fetchJson('decisions', {after: decisions[0]?.sequence ?? 0});
  decisions = [...added, ...decisions].slice(0, KEPT);
  draw();
}

/** Another process numbers its decisions anew. */
export function restartFeed() {
  decisions = [];
}

[filter, scaler, holds].forEach(control => control.addEventListener('input', draw));
