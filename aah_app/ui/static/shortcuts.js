// Presses the button whose `aria-keyshortcuts` names the key.
// A box can vanish under someone's fingers, so a plain letter is a command only where it stands alone. The letters of
// a word go to the panel's box.

const FIELDS = "input, textarea, select, [contenteditable]";
const QUIET_BEFORE_MS = 1000;
const QUIET_AFTER_MS = 600;

let held = ""; // typed outside any box, and not yet known to be text
let typingUntil = 0;
let armed = null;

const shownButton = (root, selector) => [...root.querySelectorAll(selector)].find((candidate) => candidate.offsetParent);
const buttonFor = (root, key) => shownButton(root, `[aria-keyshortcuts="${key}"]`);

// On another alphabet, or with Option held on a Mac, the key's place stands in for its letter.
const letterOf = (event) => (/^[a-z]$/i.test(event.key) ? event.key.toUpperCase() : event.code?.match(/^Key(.)$/)?.[1]);

export function pressShortcut(root, event) {
  if (event.ctrlKey || event.metaKey || event.repeat || event.isComposing || document.querySelector("dialog[open]")) return;
  const inField = event.target.closest?.(FIELDS);
  if (event.altKey) pressWithAlt(root, event, inField);
  else if (inField) forget();
  else if (event.key === "Enter" && armed) armed.press();
  else if (event.key === "Enter" && held && event.timeStamp < typingUntil) typeOn(root, event, "");
  else if (event.key?.length === 1) hear(root, event);
}

function pressWithAlt(root, event, inField) {
  const letter = letterOf(event);
  const typesAccent = inField && /^(Dead|[\u0100-\u017f])$/.test(event.key);
  // Next is also in reach from a box. A grade is not, or an Alt+P that came too late to pause would pass the session.
  const button = letter && !event.shiftKey && !typesAccent && buttonFor(root, letter === "N" ? "N" : `Alt+${letter}`);
  if (!button) return;
  event.preventDefault();
  forget();
  button.click();
}

function hear(root, event) {
  const typing = event.timeStamp < typingUntil;
  if (event.key === " " && !typing && !armed) return;
  const capital = event.key !== event.key.toLowerCase() && !event.getModifierState("CapsLock");
  const letter = letterOf(event);
  if (!capital && letter && buttonFor(root, letter)) {
    held += event.key;
    if (!typing && armed?.letter !== letter) arm(root, letter);
    return;
  }
  const mayBeSlip = !held && !capital && shownButton(root, '[aria-keyshortcuts]:not([aria-keyshortcuts^="Alt"])');
  typingUntil = event.timeStamp + QUIET_BEFORE_MS;
  if (mayBeSlip) held = event.key;
  else typeOn(root, event, event.key);
}

function arm(root, letter) {
  disarm();
  const button = buttonFor(root, letter);
  const press = () => {
    forget();
    buttonFor(root, letter)?.click();
  };
  button.classList.add("armed");
  armed = { letter, button, press, timer: setTimeout(press, QUIET_AFTER_MS) };
}

function disarm() {
  clearTimeout(armed?.timer);
  armed?.button.classList.remove("armed");
  armed = null;
}

function forget() {
  disarm();
  held = "";
}

function typeOn(root, event, character) {
  const box = root.querySelector(".session-foot :is(textarea, input)");
  const text = held + character;
  forget();
  event.preventDefault();
  if (!box) return;
  box.value += text;
  box.dispatchEvent(new Event("input", { bubbles: true }));
  box.focus({ preventScroll: true });
}
