// The first view: what is wrong now, what the cluster costs, and what has just been done.
import {linkTo} from './address.js';
import {REQUESTED, USED, chart} from './charts.js';
import {el} from './dom.js';
import {bytes, cores, money, percent} from './format.js';
import {decisionList, note, problemList, section, table} from './parts.js';

const PROBLEMS_SHOWN = 50;
const ACTIONS_SHOWN = 6;

function problems({problems, problemCount, time, role}) {
  if (role === 'standby') return note('Only the leader knows.');
  if (!problemCount) return el('p.well', 'Nothing needs attention.');
  return [problemList(problems.slice(0, PROBLEMS_SHOWN), time),
    problemCount > PROBLEMS_SHOWN && note(`${PROBLEMS_SHOWN} of ${problemCount}. The command trimtab status lists more.`)];
}

function cost(bill) {
  if (!bill?.total.total) return note('Costs are known where the vertical or the node scaler runs.');
  const {total, idle} = bill.total;
  return [
    el('p', el('span.figure', money(total)), bill.estimated ? ' a month, estimated. ' : ' a month. ', `${percent(idle / total)} of that pays for room that no pod requests.`),
    table(['Namespace', 'Requests cost', 'Unused'], bill.namespaces.map(item => ({
      key: item.name,
      cells: [el('a', {href: linkTo({view: 'workloads', q: `${item.name}/`})}, item.name), money(item.total), money(item.idle)],
    }))),
  ];
}

/** What the nodes hold is given in words: as a line, it would flatten the other two. */
function load(title, format, [times, used, requested, allocatable]) {
  const room = allocatable.at(-1);
  return chart(title, room ? `of ${format(room)} on the nodes` : '', format, [USED, REQUESTED], [times, used, requested]);
}

export const now = {
  title: 'Now',
  requests: () => [['overview', {}], ['history', {since: '24h'}]],
  render(state, [{status, lasting, data: {cluster: [times, ...series], cost: bill}}, {data: actions}]) {
    return el('div.columns',
      el('div',
        section('What is wrong now', problems(status)),
        section('Cluster', el('div.charts', load('CPU', cores, [times, ...series.slice(0, 3)]), load('Memory', bytes, [times, ...series.slice(3)])))),
      el('div',
        section('Cost', cost(bill)),
        section('Lately', actions.length ? decisionList(actions.slice(0, ACTIONS_SHOWN).map(action => ({...action, past: true})), lasting) : note('Nothing in the last 24 hours.'),
          el('p', el('a', {href: linkTo({view: 'history'})}, 'All of the history')))));
  },
};
