// Builds elements. Strings only ever become text nodes, so names and messages are never markup.

export const byId = id => document.getElementById(id);

/** el('a.chip', {href}, 'text', ...): attributes are optional, and children may be nested lists or falsy. */
export function el(selector, ...children) {
  const [tag, ...classes] = selector.split('.');
  const element = document.createElement(tag);
  if (classes.length) element.className = classes.join(' ');
  if (children[0]?.constructor === Object) {
    Object.entries(children.shift()).forEach(([name, value]) => value != null && element.setAttribute(name, value));
  }
  element.append(...children.flat(Infinity).filter(Boolean));
  return element;
}

const identity = node => `${node.nodeName} ${node.dataset?.key ?? ''}`;

/** Makes a parent's children like the given ones by changing what differs, so focus, selection and scroll stay. */
export function patch(parent, wanted) {
  const spare = Map.groupBy(parent.childNodes, identity);
  const children = wanted.map(next => {
    const old = spare.get(identity(next))?.shift();
    if (old) update(old, next);
    return old ?? next;
  });
  spare.forEach(nodes => nodes.forEach(node => node.remove()));
  // Moving an element drops its focus, so the others move around that one.
  const pivot = children.findIndex(child => child.contains(document.activeElement));
  let place = parent.firstChild;
  children.forEach((child, index) => {
    if (child === place || index === pivot) place = child.nextSibling;
    else parent.insertBefore(child, place);
  });
}

function update(old, next) {
  if (old.nodeType === Node.TEXT_NODE) {
    if (old.data !== next.data) old.data = next.data;
    return;
  }
  // Whether details are open is the reader's choice.
  old.getAttributeNames().filter(name => name !== 'open' && !next.hasAttribute(name)).forEach(name => old.removeAttribute(name));
  [...next.attributes].filter(({name, value}) => old.getAttribute(name) !== value).forEach(({name, value}) => old.setAttribute(name, value));
  if (next.chart) old.chart = next.chart;
  else patch(old, [...next.childNodes]);
}
