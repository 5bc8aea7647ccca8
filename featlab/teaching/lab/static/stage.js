// The notebook's own node, made to fill the window and to show only some of its blocks.
// Nothing is copied or moved, so explorers stay live; and only classes change, so nothing is saved.

// The least height of a picture, as a fraction of the window's. Past it, the slide scrolls.
const LEAST_PICTURE = 0.33;

export class Stage {
  constructor(notebook) {
    this.node = notebook.node;
    this.scroller = notebook.outerNode;
    this.content = notebook.viewportNode;
    this.shown = [];
    this.wereOpen = new Set(this.node.querySelectorAll("details[open]"));
    this.around = [];
    for (let node = this.node.parentElement; node !== document.body; node = node.parentElement) {
      this.around.push(node);
    }
    this.dress(true);
  }

  dress(on) {
    this.node.classList.toggle("featlab-show", on);
    this.around.forEach((node) => node.classList.toggle("featlab-backstage", on));
  }

  display(blocks) {
    const nodes = blocks.flatMap(({ cell, node }) => [cell.node, node]);
    for (const node of new Set([...this.shown, ...nodes])) {
      const on = node.classList.toggle("featlab-on", nodes.includes(node));
      // Code can be read, but not typed in.
      if (node.matches(".jp-Cell-inputWrapper")) node.inert = on;
    }
    this.shown = nodes;
    this.folds = blocks.flatMap(({ node }) =>
      node.matches("details") ? [node] : [...node.querySelectorAll("details")],
    );
  }

  unfold(open) {
    this.folds.forEach((fold) => (fold.open = open));
  }

  /** The pixels by which the slide is too tall when its pictures are at most this high. */
  excess(pictureHeight) {
    this.content.style.setProperty("--featlab-picture-height", `${Math.floor(pictureHeight)}px`);
    return this.content.offsetHeight - this.scroller.clientHeight;
  }

  /** Whether the blocks fit, unfolded, with pictures of this fraction of the window's height. */
  fits(blocks, pictures) {
    this.display(blocks);
    this.unfold(true);
    return this.excess(pictures * window.innerHeight) <= 0;
  }

  /** Make the pictures as large as the slide allows, by bisection. */
  fitPictures() {
    const { scrollTop } = this.scroller;
    let [low, high] = [LEAST_PICTURE * window.innerHeight, window.innerHeight];
    while (high - low > 2) {
      const middle = (low + high) / 2;
      if (this.excess(middle) <= 0) low = middle;
      else high = middle;
    }
    this.excess(low);
    this.scroller.scrollTop = scrollTop;
  }

  /** Scroll most of a screen down (1) or up (-1). False if there was no more to see. */
  scroll(direction, most = Infinity) {
    const { scrollTop, clientHeight } = this.scroller;
    this.scroller.scrollTop += direction * Math.min(most, 0.8 * clientHeight);
    return Math.abs(this.scroller.scrollTop - scrollTop) > 1;
  }

  close() {
    this.display([]);
    this.node.querySelectorAll("details").forEach((fold) => (fold.open = this.wereOpen.has(fold)));
    this.content.style.removeProperty("--featlab-picture-height");
    this.dress(false);
  }
}
