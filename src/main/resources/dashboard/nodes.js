// Each node group with its size and cost, and why each of its nodes stays.
import {linkTo} from './address.js';
import {el} from './dom.js';
import {matches, money, words} from './format.js';
import {cutNote, note, objectLink, section, table} from './parts.js';

const SHOWN = 30;

const row = node => ({
  key: node.name,
  cells: [objectLink({kind: 'Node', name: node.name}, node.name), [!node.ready && el('span.chip.warning', 'not Ready'), node.message || '–']],
});

function group({id, facts, message, nodes}, found, bill) {
  const cost = bill?.groups.find(item => item.name === id);
  const reasons = Object.entries(Object.groupBy(nodes.filter(node => node.reason), node => words(node.reason)));
  return section(id || 'In no group',
    el('p',
      id ? `${facts.current} nodes, target ${facts.target}, from ${facts.min} to ${facts.max}. ` : `${nodes.length} nodes. `,
      id && cost && `${money(cost.total)} a month. `,
      el('span.faint', message, ' '),
      id && objectLink({kind: 'NodeGroup', name: id}, 'Its history')),
    el('p', reasons.map(([reason, alike]) => el('a.chip.nodes', {href: linkTo({view: 'nodes', q: reason})}, `${reason}: ${alike.length}`))),
    found.length > 0 && table(['Node', 'Why it stays'], found.slice(0, SHOWN).map(row)),
    cutNote(SHOWN, found.length, 'nodes'));
}

export const nodes = {
  title: 'Nodes',
  filters: ['q'],
  requests: () => [['nodes', {}], ['overview', {}]],
  render({q}, [{data: groups}, {data: {cost}}]) {
    const sections = groups.flatMap(each => {
      const found = each.nodes.filter(node => matches(q, 'node', each.id, node.name, node.reason, words(node.reason), node.message));
      return found.length || matches(q, each.id) ? [group(each, found, cost)] : [];
    });
    return el('div', sections.length ? sections
      : section('Nodes', note(groups.length ? 'No node matches.' : 'Nodes are known where the vertical or the node scaler runs.')));
  },
};
