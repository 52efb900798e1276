// Time-series charts, drawn by uPlot. A view leaves a slot for each, and a slot keeps its plot from one redraw to the next.
import {el} from './dom.js';
import {bytes, clock} from './format.js';

const HEIGHT = 140;
const BINARY_STEPS = Array.from({length: 55}, (_, power) => 2 ** power);
const plots = new Map();
const colour = name => () => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`);

export const USED = {label: 'used', colour: 'used'};
export const REQUESTED = {label: 'requested', colour: 'requested', steps: true};

/** Each line is {label, colour, dash, steps, width}. A band is the indexes of its upper and lower line, and now is in seconds. */
export function chart(title, caption, format, lines, columns, {band, whole, now} = {}) {
  const slot = el('div.plot');
  slot.chart = {format, lines, columns, band, whole, now};
  return el('figure', {'data-key': title}, el('figcaption', el('strong', title), ' ', caption), slot);
}

/** Call it when the slots are in the page. */
export function drawCharts() {
  plots.forEach((plot, slot) => {
    if (slot.isConnected) return;
    plot.destroy();
    plots.delete(slot);
  });
  for (const slot of document.querySelectorAll('.plot')) {
    if (!plots.has(slot)) plots.set(slot, create(slot));
    const plot = plots.get(slot);
    if (plot.width !== slot.clientWidth) plot.setSize({width: slot.clientWidth, height: HEIGHT});
    plot.setData(slot.chart.columns);
  }
}

function markNow({ctx, bbox}, x) {
  ctx.save();
  ctx.strokeStyle = ctx.fillStyle = colour('ink')();
  ctx.lineWidth = 1;
  ctx.setLineDash([]);
  ctx.textAlign = 'left';
  ctx.strokeRect(x, bbox.top, 0, bbox.height);
  ctx.fillText('now', x + 4, bbox.top + 6 * devicePixelRatio);
  ctx.restore();
}

function create(slot) {
  const {format, lines, band, whole} = slot.chart;
  const axis = {stroke: colour('faint'), grid: {stroke: colour('line'), width: 1}, ticks: {show: false}, font: '11px system-ui'};
  // With no cursor on the chart, the legend shows every line at the present moment.
  const present = (plot, value, line, point) =>
    format(point == null ? plot.data[line]?.[plot.data[0].findLastIndex(time => time <= (slot.chart.now ?? Infinity))] : value);
  return new uPlot({
    width: slot.clientWidth,
    height: HEIGHT,
    cursor: {drag: {x: false}, y: false},
    scales: {
      x: {range: (_, first, last) => first == null ? [null, null] : [Math.min(first, last - 60), last]},
      y: {range: (_, low, high) => [0, (high || 1) * 1.1]},
    },
    axes: [
      {...axis, size: 24, space: 70, values: (_, times, __, ___, step) => times.map(time => clock(time * 1000).slice(0, step < 60 ? 8 : 5))},
      {...axis, size: 48, space: 24, values: (_, values) => values.map(format), ...(format === bytes || whole ? {incrs: BINARY_STEPS} : {})},
    ],
    series: [
      {label: 'at', value: (_, time) => time == null ? 'now' : clock(time * 1000)},
      ...lines.map(line => ({
        label: line.label,
        stroke: colour(line.colour),
        width: line.width ?? 2,
        dash: line.dash,
        paths: line.steps ? uPlot.paths.stepped({align: 1}) : undefined,
        points: {show: false},
        value: present,
      })),
    ],
    bands: band ? [{series: band, fill: colour('band')}] : [],
    hooks: {draw: [plot => slot.chart.now && markNow(plot, plot.valToPos(slot.chart.now, 'x', true))]},
  }, slot.chart.columns, slot);
}
