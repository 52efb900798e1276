// Every workload, those with a problem first.
import {el} from './dom.js';
import {bytes, cores, matches, nameOf, titleOf} from './format.js';
import {cutNote, note, objectLink, section, table} from './parts.js';

const SHOWN = 100;

const share = (used, requested, format) => [
  el('progress', {value: requested && used ? Math.min(1, used / requested) : 0, 'aria-hidden': true}),
  `${format(used)} / ${format(requested)}`];

const row = workload => ({
  key: titleOf(workload),
  cells: [
    [objectLink(workload, nameOf(workload)), ' ', el('span.faint', workload.kind), workload.problems.map(title => el('div.warning', title))],
    workload.scalers.map(scaler => el(`span.chip.${scaler}`, scaler)),
    el(workload.ready < workload.wanted ? 'strong.warning' : 'span', `${workload.ready} of ${workload.wanted}`),
    share(workload.cpuUsed, workload.cpuRequested, cores),
    share(workload.memoryUsed, workload.memoryRequested, bytes),
  ],
});

export const workloads = {
  title: 'Workloads',
  filters: ['q'],
  requests: () => [['workloads', {}]],
  render({q}, [{data}]) {
    const found = data.filter(workload => matches(q, titleOf(workload), ...workload.scalers, ...workload.problems));
    return section('Workloads',
      found.length ? table(['Workload', 'Scaled by', 'Ready', 'CPU used / requested', 'Memory used / requested'], found.slice(0, SHOWN).map(row)) : note('No workload matches.'),
      cutNote(SHOWN, found.length, 'workloads'));
  },
};
