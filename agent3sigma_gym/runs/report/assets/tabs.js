// Shows one of a section's tables at a time.

for (const group of document.querySelectorAll(".views")) {
  const buttons = [...group.querySelectorAll(".tabs button")];
  for (const chosen of buttons) {
    chosen.addEventListener("click", () => {
      group.querySelectorAll(".view").forEach((view, at) => {
        view.hidden = buttons[at] !== chosen;
        buttons[at].ariaPressed = String(buttons[at] === chosen);
      });
    });
  }
}
