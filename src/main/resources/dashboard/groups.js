// Each node group's size, and the gate at which each of its nodes waits.
import {byId, clock, contains, el, show} from './dom.js';

const SHOWN = 30;
const filter = byId('node-filter');
let groups = [];

function gateChip([gate, count]) {
  const chip = el('button', 'chip nodes', `${gate}: ${count}`);
  chip.addEventListener('click', () => {
    filter.value = filter.value === gate ? '' : gate;
    draw();
  });
  return chip;
}

function nodeRow(node) {
  return el('tr', '',
    el('td', '', node.name),
    el('td', '', el('strong', '', node.gate || node.reason), ' ', node.message,
      node.nextChange ? el('span', 'faint', ` Can change at ${clock(node.nextChange)}.`) : ''));
}

function groupBlock({id, facts, message, gates, nodes, matching}) {
  return el('div', 'group',
    el('h3', '', id),
    el('div', '', `${facts.current} nodes, target ${facts.target}, from ${facts.min} to ${facts.max}`),
    el('div', 'faint', message),
    el('div', 'gates', ...gates.map(gateChip)),
    el('div', 'scroll', el('table', '', el('tbody', '', ...nodes.map(nodeRow)))),
    el('p', 'note', matching > SHOWN ? `${SHOWN} of ${matching} nodes. Filter to see others.` : ''));
}

function draw() {
  const blocks = groups.map(group => {
    const matching = group.nodes.filter(node => contains(filter, group.id, node.name, node.gate, node.reason, node.message));
    const gates = Object.entries(Object.groupBy(group.nodes, node => node.gate || node.reason)).map(([gate, nodes]) => [gate, nodes.length]);
    return {...group, gates, nodes: matching.slice(0, SHOWN), matching: matching.length};
  });
  const scrolled = [...byId('groups').querySelectorAll('.scroll')].map(box => box.scrollTop);
  show(byId('groups'), blocks.length ? blocks : [null],
    block => block ? groupBlock(block) : el('p', 'note', 'No node groups. The node scaler runs only with --cloud-provider.'));
  byId('groups').querySelectorAll('.scroll').forEach((box, index) => box.scrollTop = scrolled[index] ?? 0);
}

export function showGroups(latest) {
  groups = latest;
  draw();
}

filter.addEventListener('input', draw);
