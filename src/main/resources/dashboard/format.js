// Numbers, times and names as people read them.

const digits = value => value.toLocaleString('en', {maximumSignificantDigits: 3});

export const plain = value => value == null ? '–' : value.toLocaleString('en', {notation: 'compact', maximumSignificantDigits: 3});

export const cores = value => value != null && value > 0 && value < 1 ? `${digits(value * 1000)}m` : plain(value);

export function bytes(value) {
  if (value == null) return '–';
  const power = Math.max(0, Math.min(5, Math.floor(Math.log2(value || 1) / 10)));
  return digits(value / 1024 ** power) + ['', 'Ki', 'Mi', 'Gi', 'Ti', 'Pi'][power];
}

export const unitOf = resource => ({cpu: cores, memory: bytes})[resource] ?? plain;

export const money = amount => amount.toLocaleString('en', {maximumFractionDigits: amount < 100 ? 2 : 0});

export const percent = share => `${(100 * share).toFixed(share < 0.1 ? 1 : 0)}%`;

export const clock = time => new Date(time).toLocaleTimeString('en-GB');

export const moment = time => `${new Date(time).toLocaleDateString('en-GB', {day: 'numeric', month: 'short'})} ${clock(time)}`;

export function age(since, now) {
  const minutes = Math.floor((new Date(now) - new Date(since)) / 60_000);
  if (minutes < 1) return 'less than a minute';
  return minutes < 120 ? `${minutes} min` : minutes < 2880 ? `${Math.floor(minutes / 60)} hours` : `${Math.floor(minutes / 1440)} days`;
}

/** NotUnderutilized becomes "not underutilized". */
export const words = code => code.replace(/(?<=[a-z])(?=[A-Z])/g, ' ').toLowerCase();

export const nameOf = object => object.namespace ? `${object.namespace}/${object.name}` : object.name;

export const titleOf = object => `${object.kind} ${nameOf(object)}`;

export function matches(filter = '', ...texts) {
  const haystack = texts.join(' ').toLowerCase();
  return filter.toLowerCase().split(/\s+/).every(word => haystack.includes(word));
}
