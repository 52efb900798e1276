// The pieces that several views show.
import {linkToObject} from './address.js';
import {el} from './dom.js';
import {age, moment, titleOf, words} from './format.js';

export const section = (title, ...body) => el('section', {'data-key': title}, el('h2', title), body);

export const note = text => el('p.note', text);

export const objectLink = (object, text = titleOf(object)) => el('a', {href: linkToObject(object)}, text);

/** Cells carry their column's name, which a narrow screen shows in place of the header. */
export const table = (columns, rows) => el('table',
  el('thead', el('tr', columns.map(name => el('th', {scope: 'col'}, name)))),
  el('tbody', rows.map(({key, cells}) => el('tr', {'data-key': key}, cells.map((cell, index) => el('td', {'data-column': columns[index]}, cell))))));

export const cutNote = (shown, all, what) => all > shown && note(`${shown} of ${all} ${what}. Filter to see others.`);

export const problemList = (problems, now) => el('ul.problems', problems.map(problem =>
  el('li', {'data-key': `${problem.problem} ${titleOf(problem.subject)}`},
    el('div', el('strong', problem.title), ' ', objectLink(problem.workload ?? problem.subject), ' ', el('span.faint', `for ${age(problem.since, now)}`)),
    el('div', problem.message),
    el('div.faint', problem.advice.split('`').map((text, index) => index % 2 ? el('code', text) : text)))));

/** Only the newest warning of a kind can be the one that still lasts. */
export function decisionList(decisions, lasting, tag = 'ul') {
  const live = new Set(lasting);
  return el(`${tag}.decisions`, decisions.map(decision => {
    const still = decision.warning && live.delete(`${titleOf(decision.subject)} ${decision.reason}`);
    const facts = Object.entries(decision.facts).filter(([name]) => name !== 'gate');
    const key = [decision.sequence || decision.past ? decision.time : '', decision.scaler, titleOf(decision.subject), decision.topic, decision.link];
    return el('li', {'data-key': key.join()},
      el('div',
        el('time', moment(decision.time)),
        el(`span.chip.${decision.scaler}`, decision.scaler),
        decision.warning && (still ? el('span.chip.warning', 'lasts') : el('span.chip', 'over')),
        objectLink(decision.subject)),
      el(still ? 'div.warning' : 'div', decision.message),
      el('details', el('summary', `${decision.action === 'hold' ? 'no change' : decision.action.replace('-', ' ')} · ${words(decision.reason)}`),
        el('dl', [['reason', decision.reason], ...facts, ...decision.nextChange ? [['can change at', moment(decision.nextChange)]] : []]
          .map(([name, value]) => [el('dt', words(name)), el('dd', value)]))));
  }));
}
