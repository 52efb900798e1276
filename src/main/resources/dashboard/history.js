// What was done and why, also by earlier leaders.
import {matches, titleOf} from './format.js';
import {decisionList, note, section} from './parts.js';

const MOST_SENT = 200;
const ROUTINE = ['hold', 'recommend', 'forecast', 'admit'];

export const history = {
  title: 'History',
  filters: ['q', 'scaler', 'since', 'until', 'holds'],
  requests: ({q, scaler, since, until, holds}) =>
    [['history', {q, scaler, holds, since: since || '24h', at: until && new Date(until).toJSON()}]],
  // The server has filtered too, but its last answer may be to another question.
  render({q, scaler, holds}, [{data, lasting}]) {
    const found = data.filter(decision => (holds || decision.warning || !ROUTINE.includes(decision.action))
      && (!scaler || decision.scaler === scaler)
      && matches(q, decision.action, decision.reason, decision.message, ...[decision.subject, ...decision.related].map(titleOf), ...Object.values(decision.facts)));
    return section('History',
      found.length ? decisionList(found.map(decision => ({...decision, past: true})), lasting) : note('No decision matches.'),
      data.length >= MOST_SENT && note(`These are the newest ${MOST_SENT}. Filter, or choose an earlier time, to see others.`));
  },
};
