// One workload, pod, node or scaler object: what is wrong with it and why it is as it is, and then its numbers.
import {REQUESTED, USED, chart} from './charts.js';
import {el} from './dom.js';
import {bytes, cores, percent, plain, titleOf, unitOf} from './format.js';
import {decisionList, note, objectLink, problemList, section, table} from './parts.js';

const REASONS_SHOWN = 8;
const SCALERS = ['horizontal', 'predictive', 'vertical', 'resizer', 'nodes'];

/** The reason for its replicas comes first, and pods that wait for one reason are shown once. */
function reasons(decisions, subject) {
  const aboutOtherPod = decision => decision.subject.kind === 'Pod' && titleOf(decision.subject) !== titleOf(subject);
  const sorted = decisions.toSorted((one, other) => aboutOtherPod(one) - aboutOtherPod(other)
    || SCALERS.indexOf(one.scaler) - SCALERS.indexOf(other.scaler)
    || one.topic.localeCompare(other.topic) || one.subject.name.localeCompare(other.subject.name));
  return [...Map.groupBy(sorted, decision => aboutOtherPod(decision) ? decision.reason : decision).values()].map(alike => alike[0]);
}

function sizeChart({container, resource, requested, used, highest, recommended}) {
  const bars = [['requested', requested, 'requested'], ['used, mean', used, 'used'], ['used, highest pod', highest, 'used'], ['recommended', recommended, 'vertical']]
    .filter(([, value]) => value != null);
  const max = Math.max(...bars.map(([, value]) => value)) || 1;
  return el('figure', {'data-key': `${container} ${resource}`},
    el('figcaption', el('strong', `${resource === 'cpu' ? 'CPU' : 'Memory'} of container ${container}`)),
    el('div.bars', bars.map(([label, value, colour]) =>
      [el('span', label), el(`progress.${colour}`, {value: value / max, 'aria-hidden': true}), el('span', unitOf(resource)(value))])));
}

function forecastChart({metric, points, error}, now) {
  return chart(`Forecast of ${metric}`, error == null ? 'Its live error is known after 15 minutes.' : `Live error ${percent(error)}, ten minutes ahead.`, unitOf(metric), [
    {label: 'actual', colour: 'used'},
    {label: 'forecast', colour: 'predictive', dash: [5, 4]},
    {label: 'replayed', colour: 'faint', dash: [2, 3], width: 1},
    {label: 'upper', colour: 'band', width: 1},
    {label: 'lower', colour: 'band', width: 1},
  ], ['second', 'actual', 'forecast', 'replayed', 'upper', 'lower'].map(field => points.map(point => point[field] ?? null)), {band: [4, 5], now});
}

function loadCharts([times, ...series]) {
  return [
    chart('Replicas', '', plain, [{label: 'pods', colour: 'requested', steps: true}, {label: 'Ready', colour: 'used', steps: true}], [times, series[4], series[5]], {whole: true}),
    chart('CPU', 'of all pods', cores, [USED, REQUESTED], [times, series[0], series[1]]),
    chart('Memory', 'of all pods', bytes, [USED, REQUESTED], [times, series[2], series[3]]),
  ];
}

const podRow = pod => ({
  key: `${pod.namespace}/${pod.name}`,
  cells: [
    objectLink({...pod, kind: 'Pod'}, pod.name),
    pod.node ? objectLink({kind: 'Node', name: pod.node}, pod.node) : '–',
    `${cores(pod.cpu)}, ${bytes(pod.memory)}`,
    pod.state ? el('span.warning', pod.state) : 'Ready',
  ],
});

export const object = {
  requests: ({kind, namespace, name}) => [['object', {kind, namespace, name}]],
  render(state, [{status, lasting, data}]) {
    const {subject, exists, workload, problems, decisions, sizes, pods, podCount, history, forecasts} = data;
    const current = reasons(decisions.filter(decision => !decision.sequence), subject);
    const chain = decisions.filter(decision => decision.link).toSorted((one, other) => one.link - other.link);
    const earlier = decisions.filter(decision => decision.sequence && !decision.link);
    if (!exists && !earlier.length && !chain.length) return section(titleOf(subject), el('p', `${titleOf(subject)} was not found.`));
    return el('div.columns', {'data-key': titleOf(subject)},
      el('div',
        section(titleOf(subject),
          !exists && el('p', 'It no longer exists.'),
          workload && el('p', el(workload.ready < workload.wanted ? 'span.figure.warning' : 'span.figure', `${workload.ready} of ${workload.wanted}`), ' replicas are Ready.'),
          problems.length > 0 && problemList(problems, status.time),
          exists && (current.length ? decisionList(current.slice(0, REASONS_SHOWN), lasting) : note('No scaler of Trimtab\'s decides about it.'))),
        sizes.length > 0 && section('Size of one pod', el('div.charts', sizes.map(sizeChart))),
        history && section('Over time', el('div.charts', forecasts.map(curve => forecastChart(curve, new Date(status.time) / 1000)), loadCharts(history))),
        podCount > 0 && section('Pods', table(['Pod', 'Node', 'Has now', 'State'], pods.map(podRow)), podCount > pods.length && note(`${pods.length} of ${podCount} pods.`))),
      el('div',
        chain.length > 0 && section('Cause and effect', decisionList(chain, [], 'ol')),
        section('Earlier', earlier.length ? decisionList(earlier, lasting) : note('Nothing is on record.'))));
  },
};
