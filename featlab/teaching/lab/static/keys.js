// JupyterLab takes "m", "b", Down and others as commands wherever the focus is within a cell.

export const CONTROL = ".jp-Notebook .jupyter-widgets";

export const isSave = (event) => (event.ctrlKey || event.metaKey) && event.key === "s";

/** Lumino looks for no shortcut for a key that is pressed in an element with this attribute. */
export function suppressShortcuts(target, suppress) {
  target.toggleAttribute("data-lm-suppress-shortcuts", suppress);
}

/** noUiSlider's Home and End go to the ends of the range that it was made with, not of today's. */
function reachEnd(handle, key) {
  const slider = handle.closest(".noUi-target").noUiSlider;
  const end = slider.options.range[key === "Home" ? "min" : "max"];
  const correct = () => slider.get(true) === end || slider.set(end);
  handle.addEventListener("keydown", correct, { once: true });
}

export function giveKeysToControls(commands) {
  const command = "notebook:run-cell-and-select-next";
  commands.addKeyBinding({ command, keys: ["Shift Enter"], selector: CONTROL });

  const route = (event) => {
    const { target, key } = event;
    if (!target.closest?.(CONTROL) || target.closest(".featlab-show")) return;
    const savesOrRuns = isSave(event) || (event.shiftKey && key === "Enter");
    suppressShortcuts(target, !(savesOrRuns || event.ctrlKey || event.metaKey || event.altKey));
    // Some controls stop every key from bubbling up to JupyterLab.
    if (savesOrRuns) commands.processKeydownEvent(event);
    if (["Home", "End"].includes(key) && target.matches(".noUi-handle")) reachEnd(target, key);
    if (key === "Escape") target.closest(".jp-Cell")?.focus({ preventScroll: true });
  };
  window.addEventListener("keydown", route, true);
}
