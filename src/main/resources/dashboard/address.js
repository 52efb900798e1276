// The address holds the whole view, so that reloading, going back and sharing a link all work.

export const address = () => ({view: 'now', ...Object.fromEntries(new URLSearchParams(location.hash.slice(1)))});

export const linkTo = state => `#${new URLSearchParams(Object.entries(state).filter(([, value]) => value))}`;

export const linkToObject = ({kind, namespace, name}) => linkTo({view: 'object', kind, namespace, name});

/** A filter replaces the present entry of the browser's history, or Back would undo it letter by letter. */
export const amend = change => history.replaceState(null, '', linkTo({...address(), ...change}));
