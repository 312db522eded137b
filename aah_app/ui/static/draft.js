// What a helper has typed for one session and the server has not yet acknowledged. It outlives the tab.

const EMPTY = { text: "", request: null, aside: "", appropriate: null, sent: null, timed: null, seconds: 0 };
let prefix = "aah-draft-";

/** Drafts that are made from here on belong to this person, and nobody else on the browser is shown them. */
export function setPerson(person) {
  prefix = `aah-draft:${JSON.stringify(person)}:`;
}

/** Removes the person's drafts from the browser. */
export function forgetDrafts() {
  try {
    for (const key of Object.keys(localStorage)) if (key.startsWith(prefix)) localStorage.removeItem(key);
  } catch {
    // Without storage there are none.
  }
}

function read(key) {
  try {
    return { ...EMPTY, ...JSON.parse(localStorage.getItem(key)) };
  } catch {
    return EMPTY; // Without storage, the draft lasts as long as the page.
  }
}

function write(key, draft) {
  try {
    if (draft.text || draft.aside || draft.sent || draft.timed) localStorage.setItem(key, JSON.stringify(draft));
    else localStorage.removeItem(key);
  } catch {
    // As above.
  }
}

export class Draft {
  constructor(session) {
    const key = prefix + session;
    Object.assign(this, read(key), { key });
  }

  update(changes) {
    Object.assign(this, changes);
    const { key, ...saved } = this;
    write(key, saved);
  }

  /** Counts the helper's time on a request. It leaves the stored text alone, which another tab may have written. */
  tick(request, seconds) {
    this.seconds = (this.timed === request ? this.seconds : 0) + seconds;
    this.timed = request;
    write(this.key, { ...read(this.key), timed: this.timed, seconds: this.seconds });
  }
}
