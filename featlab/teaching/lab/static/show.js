// A slide show of one notebook: its steps and its keys.
import { element } from "./dom.js";
import { CONTROL, isSave, suppressShortcuts } from "./keys.js";
import { blocksOf, cut } from "./slides.js";
import { Stage } from "./stage.js";

const CLICKER = {
  ArrowRight: "next",
  PageDown: "next",
  " ": "next",
  ArrowLeft: "back",
  PageUp: "back",
  Escape: "end",
};
// These belong to a control that has the focus. Clickers send "b" or "." to blank the screen.
const OUTSIDE_CONTROLS = {
  ArrowDown: "next",
  ArrowUp: "back",
  Home: "first",
  End: "last",
  b: "blank",
  ".": "blank",
};

/** Whether the key types a space, or moves the caret within the text of a text field. */
function isTyping({ target, key }) {
  if (!target.matches("textarea, input[type=text]")) return false;
  if (key === "ArrowLeft") return target.selectionEnd > 0;
  if (key === "ArrowRight") return target.selectionStart < target.value.length;
  return key === " ";
}

export class SlideShow {
  static current = null;

  static async start(panel, shell, commands) {
    await panel.context.ready;
    const notebook = panel.content;
    const { windowingMode } = notebook.notebookConfig;
    // In this mode, cells that are out of sight are not in the page.
    if (windowingMode === "full") {
      notebook.notebookConfig = { ...notebook.notebookConfig, windowingMode: "defer" };
    }
    notebook.mode = "command";
    for (const cell of notebook.widgets) if (cell.model.type === "markdown") cell.rendered = true;
    // JupyterLab draws cells in its idle moments. Any that come later are added at the next step.
    const drawn = Promise.all(notebook.widgets.map((cell) => cell.ready));
    await Promise.race([drawn, new Promise((done) => setTimeout(done, 2000))]);
    await new Promise(requestAnimationFrame);
    if (shell.currentWidget !== panel) return;
    if (blocksOf(notebook).length) SlideShow.current ??= new SlideShow(panel, shell, commands);
  }

  constructor(panel, shell, commands) {
    Object.assign(this, { panel, shell, commands, notebook: panel.content });
    this.stage = new Stage(this.notebook);
    this.counter = element("span", { role: "status" });
    const button = (sign, title, onclick) =>
      element("button", { title, ariaLabel: title, onclick }, sign);
    this.bar = element(
      "nav",
      { className: "featlab-show-bar" },
      button("‹", "Back", () => this.act("back")),
      this.counter,
      button("›", "Next", () => this.act("next")),
      button("×", "End the show", () => this.end()),
    );
    document.body.append(this.bar);

    this.listening = new AbortController();
    const listen = (type, listener) =>
      window.addEventListener(type, listener, { capture: true, signal: this.listening.signal });
    listen("keydown", (event) => this.onKey(event));
    listen("resize", () => this.recut());
    // A double click would open a cell's source, and JupyterLab's context menu edits cells.
    listen("dblclick", (event) => event.target.closest(CONTROL) || event.stopPropagation());
    listen("contextmenu", (event) => event.stopPropagation());
    shell.layoutModified.connect(this.onTabChanged, this);
    panel.disposed.connect(this.end, this);
    // An answer is unfolded by hand, or an explorer comes alive.
    this.observer = new ResizeObserver(() => requestAnimationFrame(() => this.fit()));
    this.observer.observe(this.stage.content);

    document.activeElement.blur();
    this.recut({ cell: this.notebook.activeCell });
  }

  /** Cut the slides afresh, and show the one that holds this block or else its cell. */
  recut({ cell, node } = this.place) {
    const opened = this.stage.folds?.filter((fold) => fold.open) ?? [];
    this.blocks = blocksOf(this.notebook);
    this.slides = cut(this.blocks, (blocks, pictures) => this.stage.fits(blocks, pictures));
    const order = (other) => this.notebook.widgets.indexOf(other);
    const place =
      this.blocks.find((block) => block.node === node) ??
      this.blocks.find((block) => order(block.cell) >= order(cell)) ??
      this.blocks.at(-1);
    this.go(this.slides.findIndex((slide) => slide.includes(place)));
    opened.forEach((fold) => (fold.open = true));
  }

  go(index, { atItsEnd = false } = {}) {
    const slide = this.slides[index];
    if (!slide) return;
    this.index = index;
    // The first block may be a heading that an earlier slide has too.
    this.place = slide[1] ?? slide[0];
    this.counter.textContent = `${index + 1} / ${this.slides.length}`;
    this.stage.display(slide);
    this.stage.unfold(atItsEnd);
    this.fit();
    this.stage.scroller.scrollTo(0, atItsEnd ? this.stage.scroller.scrollHeight : 0);
  }

  fit() {
    if (this.listening.signal.aborted) return;
    this.stage.fitPictures();
  }

  next() {
    const fold = this.stage.folds.find((fold) => !fold.open);
    if (fold && fold.getBoundingClientRect().bottom <= window.innerHeight) {
      fold.open = true;
      this.fit();
      const { top, bottom } = fold.getBoundingClientRect();
      if (bottom > this.stage.scroller.clientHeight) this.stage.scroll(1, Math.max(0, top));
    } else if (!this.stage.scroll(1)) this.go(this.index + 1);
  }

  back() {
    const fold = this.stage.folds.findLast((fold) => fold.open);
    if (fold && fold.getBoundingClientRect().top >= -1) {
      fold.open = false;
      this.fit();
    } else if (!this.stage.scroll(-1)) this.go(this.index - 1, { atItsEnd: true });
  }

  first() {
    this.go(0);
  }

  last() {
    this.go(this.slides.length - 1);
  }

  blank() {
    this.stage.node.classList.add("featlab-blank");
  }

  act(action) {
    if (action === "end") return this.end();
    if (this.stage.node.matches(".featlab-blank")) {
      return this.stage.node.classList.remove("featlab-blank");
    }
    // A control may hold a value that it sends only when it loses the focus.
    document.activeElement.blur();
    const blocks = blocksOf(this.notebook);
    const same = (block, index) => block.node === this.blocks[index].node;
    if (!blocks.length) return this.end();
    if (blocks.length !== this.blocks.length || !blocks.every(same)) this.recut();
    this[action]();
  }

  onKey(event) {
    const { target, key } = event;
    if (target.closest(".jp-Dialog")) return;
    const inControl = Boolean(target.closest(CONTROL));
    const plain = !(event.ctrlKey || event.metaKey || event.altKey || event.isComposing);
    const action = plain && (CLICKER[key] ?? (!inControl && OUTSIDE_CONTROLS[key]));
    if (inControl && !isSave(event) && (!action || isTyping(event))) {
      return suppressShortcuts(target, true);
    }
    // No other key reaches JupyterLab. F5 is a clicker's start button, and would reload the page.
    event.stopImmediatePropagation();
    if (action || isSave(event) || key === "F5") event.preventDefault();
    if (isSave(event)) this.commands.execute("docmanager:save");
    if (action) this.act(action);
  }

  /** A link on a slide may have opened another tab. */
  onTabChanged() {
    if (!this.panel.isVisible) this.end();
  }

  end() {
    SlideShow.current = null;
    this.listening.abort();
    this.observer.disconnect();
    this.shell.layoutModified.disconnect(this.onTabChanged, this);
    this.panel.disposed.disconnect(this.end, this);
    this.bar.remove();
    this.stage.close();
    const cell = this.place?.cell;
    // Selecting a cell in a folded section would unfold it, and that is saved.
    if (this.panel.isDisposed || !this.panel.isVisible || !cell || cell.isHidden) return;
    this.notebook.activeCellIndex = this.notebook.widgets.indexOf(cell);
    this.notebook.activeCell?.node.scrollIntoView();
    this.notebook.activeCell?.node.focus({ preventScroll: true });
  }
}
