// Gradio's drop-down opens its list on any key, even on the Tab that has just left it, so it is not told of that one.
function leaveQuietly(event) {
  if (event.key !== "Tab" || !event.target.matches?.("[role=combobox]")) return;
  event.stopPropagation();
  // A list that scrolls would be the next stop, just as it closes.
  for (const list of document.querySelectorAll("[role=listbox]")) list.tabIndex = -1;
}

addEventListener("keydown", leaveQuietly, { capture: true });
