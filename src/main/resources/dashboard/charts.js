// Time-series charts, drawn by uPlot.
import {bytes, clock, el} from './dom.js';

const HEIGHT = 130;
const BINARY_STEPS = Array.from({length: 55}, (_, power) => 2 ** power);
const colour = name => () => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`);

/** Each series is {label, colour, dash, steps, fill}; a band is the indexes of its upper and lower series. */
export function chart(parent, title, format, series, {band, whole} = {}) {
  const figure = el('figure', '', el('figcaption', '', title));
  parent.append(figure);
  const axis = {stroke: colour('faint'), grid: {stroke: colour('line'), width: 1}, ticks: {show: false}, font: '11px system-ui'};
  // With no cursor on the chart, the legend shows each series' latest value.
  const latest = (plot, value, index, point) => format(point == null ? plot.data[index]?.findLast(known => known != null) : value);
  const plot = new uPlot({
    width: 300,
    height: HEIGHT,
    cursor: {drag: {x: false}, y: false},
    scales: {y: {range: (_, low, high) => [0, (high || 1) * 1.1]}},
    axes: [
      {...axis, size: 24, space: 70, values: (_, times, __, ___, step) => times.map(time => clock(time * 1000).slice(0, step < 60 ? 8 : 5))},
      {...axis, size: 48, space: 24, values: (_, values) => values.map(format),
        ...(format === bytes || whole ? {incrs: BINARY_STEPS} : {})},
    ],
    series: [
      {label: 'at', value: (_, time) => time == null ? 'latest' : clock(time * 1000)},
      ...series.map(line => ({
        label: line.label,
        stroke: colour(line.colour),
        width: line.width ?? 2,
        dash: line.dash ? [5, 4] : undefined,
        paths: line.steps ? uPlot.paths.stepped({align: 1}) : undefined,
        points: {show: false},
        value: latest,
      })),
    ],
    bands: band ? [{series: band, fill: colour('band')}] : [],
  }, [[], ...series.map(() => [])], figure);
  const resized = new ResizeObserver(() => plot.setSize({width: figure.clientWidth, height: HEIGHT}));
  resized.observe(figure);
  return {
    draw: columns => plot.setData(columns),
    remove() {
      resized.disconnect();
      plot.destroy();
      figure.remove();
    },
  };
}

export const USED = {label: 'used', colour: 'used'};
export const REQUESTED = {label: 'requested', colour: 'requested', steps: true};
