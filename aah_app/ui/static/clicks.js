// One click means one thing, also where the first has put another button under the pointer.

/** Under `root`, a double click presses a button once, and leaves no focus on it for the space bar to press again. */
export function singleClicks(root) {
  const onClick = (event) => {
    const pressed = event.target.closest("button");
    if (!pressed || !event.detail) return;
    pressed.blur();
    if (event.detail === 1) return;
    event.preventDefault();
    event.stopPropagation();
  };
  root.addEventListener("click", onClick, { capture: true });
  root.addEventListener("keydown", (event) => event.repeat && event.key === "Enter" && !event.shiftKey && event.preventDefault(), { capture: true });
}
