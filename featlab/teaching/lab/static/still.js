// A saved picture. Where it would be too small to read, its tiles are laid out in rows.
import { element } from "./dom.js";
import { Widget } from "./jupyterlab.js";

const LEGIBLE_TYPE = 11;

export class Still extends Widget {
  constructor(png, { alt, size: [width], tiles, smallest_type }) {
    super();
    const leastScale = LEGIBLE_TYPE / smallest_type;
    const pixels = (length) => `${length * leastScale}px`;
    this.addClass("featlab-still");
    const src = `data:image/png;base64,${png}`;
    const whole = element("img", { src, alt });
    const rows = element("div", { className: "featlab-tiles", role: "img", ariaLabel: alt });
    for (const [left, top, wide, high] of tiles) {
      const [tile, image] = [element("div"), element("img", { src, alt: "" })];
      Object.assign(tile.style, { width: pixels(wide), height: pixels(high) });
      Object.assign(image.style, { width: pixels(width), left: pixels(-left), top: pixels(-top) });
      tile.append(image);
      rows.append(tile);
    }
    const frame = element("div", { className: "featlab-frame" }, whole);
    this.node.append(frame);
    this.observer = new ResizeObserver(([{ contentRect }]) => {
      if (!contentRect.width) return;
      const wanted = tiles.length && contentRect.width < width * leastScale ? rows : whole;
      // Not at once: that would resize what is being observed.
      if (!wanted.parentNode) requestAnimationFrame(() => frame.replaceChildren(wanted));
    });
    this.observer.observe(frame);
  }

  dispose() {
    this.observer.disconnect();
    super.dispose();
  }
}
