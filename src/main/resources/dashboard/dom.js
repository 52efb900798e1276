// Builds elements and formats numbers. Strings only ever become text nodes, so names and messages are never markup.

export const byId = id => document.getElementById(id);

export function el(tag, className, ...children) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...children);
  return element;
}

const shown = new WeakMap();

/** Redraws only when the data has changed, so that selecting text and scrolling survive a refresh. */
export function show(parent, data, render) {
  const fingerprint = JSON.stringify(data);
  if (shown.get(parent) === fingerprint) return;
  shown.set(parent, fingerprint);
  parent.replaceChildren(...data.map(render));
}

export async function fetchJson(path, parameters = {}) {
  const response = await fetch(`api/${path}?${new URLSearchParams(parameters)}`);
  if (!response.ok) throw new Error((await response.json()).message);
  return response.json();
}

export function contains(filter, ...texts) {
  const haystack = texts.join(' ').toLowerCase();
  return filter.value.toLowerCase().split(/\s+/).every(word => haystack.includes(word));
}

const digits = value => value.toLocaleString('en', {maximumSignificantDigits: 3});

export const plain = value => value == null ? '–' : value.toLocaleString('en', {notation: 'compact', maximumSignificantDigits: 3});

export const cores = value => value != null && value > 0 && value < 1 ? `${digits(value * 1000)}m` : plain(value);

export function bytes(value) {
  if (value == null) return '–';
  const power = Math.max(0, Math.min(5, Math.floor(Math.log2(value || 1) / 10)));
  return digits(value / 1024 ** power) + ['', 'Ki', 'Mi', 'Gi', 'Ti', 'Pi'][power];
}

export const clock = time => new Date(time).toLocaleTimeString('en-GB');

export const nameOf = object => object.namespace ? `${object.namespace}/${object.name}` : object.name;
