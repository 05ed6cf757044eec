// What outlasts a reload. It belongs to one tab, so that people's lists do not linger on a shared computer.

export function recall(name) {
  try {
    return JSON.parse(sessionStorage.getItem(`phrasevec-${name}`)) ?? undefined;
  } catch {
    return undefined;
  }
}

// Returns whether it was kept: a browser allows a few megabytes, or none.
export function keep(name, value) {
  try {
    sessionStorage.removeItem(`phrasevec-${name}`); // or a failure would bring back an older value
    sessionStorage.setItem(`phrasevec-${name}`, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}
