// Runs what an explorer needs, without moving the page.
import { NotebookActions } from "./jupyterlab.js";

// For each session, the models of the cells that its kernel has run since this page was loaded.
const runs = new WeakMap();

NotebookActions.executed.connect((_, { notebook, cell, success }) => {
  if (success) ranIn(notebook.parent?.sessionContext ?? notebook).add(cell.model);
});

function ranIn(session) {
  if (!runs.has(session)) runs.set(session, new WeakSet());
  return runs.get(session);
}

export const forgetRuns = (session) => runs.delete(session);

/** Whether a cell is one call that shows an explorer, such as `explore.threshold()`. */
export function isExplorerCall(cell) {
  const source = cell.model.sharedModel.getSource().trim();
  return hasExplorer(cell) && /^[\w.]+\(.*(\n[ )].*)*$/.test(source);
}

export function hasExplorer(cell) {
  return Boolean(cell.outputArea?.node.querySelector(".featlab-live, .featlab-invitation"));
}

/** Keep a cell where it is on the screen, until the reader scrolls or the result is called. */
function pin(cell) {
  const scroller = cell.node.closest(".jp-WindowedPanel-outer");
  const { top, height } = cell.node.getBoundingClientRect();
  const held = new AbortController();
  const hold = () => {
    if (held.signal.aborted) return;
    scroller.scrollTop += cell.node.getBoundingClientRect().top - top;
    requestAnimationFrame(hold);
  };
  for (const type of ["wheel", "pointerdown", "keydown"]) {
    const options = { capture: true, passive: true, signal: held.signal };
    window.addEventListener(type, () => held.abort(), options);
  }
  cell.node.style.minHeight = `${height}px`;
  hold();
  return () => {
    held.abort();
    cell.node.style.minHeight = "";
  };
}

async function run({ content, sessionContext: session }, target) {
  await session.ready;
  if (session.hasNoKernel) await session.startKernel();
  if (session.hasNoKernel) throw new Error("Choose a kernel in the Kernel menu, then press again.");
  const above = content.widgets.slice(0, content.widgets.indexOf(target));
  // One at a time: a queue that stops at an error has already cleared the outputs after it.
  for (const cell of above.filter((c) => c.model.type === "code" && !isExplorerCall(c))) {
    if (ranIn(session).has(cell.model)) continue;
    if (await NotebookActions.runCells(content, [cell], session)) continue;
    ranIn(session).add(cell.model);
    const name = `Cell [${cell.model.executionCount ?? " "}] above`;
    throw new Error(`${name} ended in an error. Correct it, or press again to go on without it.`);
  }
  await NotebookActions.runCells(content, [target], session);
}

let queue = Promise.resolve();

/** Run the code above a cell that has not yet been run, and then the cell. */
export function runUpTo(panel, cell) {
  const release = pin(cell);
  // If two buttons are pressed, the second waits, so that no cell runs twice.
  queue = queue.catch(() => {}).then(() => run(panel, cell));
  // Widgets are drawn a little after their cell has finished.
  return queue.finally(() => setTimeout(release, 1000));
}
