// Presses the button whose `aria-keyshortcuts` names the key.

const TYPING_MS = 1200;
let typingUntil = 0;

export function pressShortcut(root, event) {
  if (event.ctrlKey || event.metaKey || event.repeat) return;
  if (!event.altKey && event.target.closest?.("input, textarea, select, [contenteditable]")) return;
  // With Option held, a Mac reports another character, so the key's place stands in for it.
  const letter = /^[a-z]$/i.test(event.key) ? event.key.toUpperCase() : event.code?.match(/^Key(.)$/)?.[1];
  const buttons = letter && !event.shiftKey ? root.querySelectorAll(`[aria-keyshortcuts="${event.altKey ? "Alt+" : ""}${letter}"]`) : [];
  const shown = [...buttons].find((candidate) => candidate.offsetParent);
  // Someone who types on after their box has gone means words, not commands.
  if (!event.altKey && event.key?.length === 1 && (!shown || event.timeStamp < typingUntil)) {
    typingUntil = event.timeStamp + TYPING_MS;
  } else if (shown) {
    event.preventDefault();
    shown.click();
  }
}
