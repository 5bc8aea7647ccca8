// The output of a Picture or an Explorer. It is safe in an untrusted notebook: from the file it
// takes a PNG, numbers and plain text, and it shows a widget only if the reader's kernel made it.
import { element } from "./dom.js";
import { Panel } from "./jupyterlab.js";
import { forgetRuns, runUpTo } from "./run.js";
import { Still } from "./still.js";

export const PICTURE = "application/vnd.featlab.picture+json";
const WIDGET = "application/vnd.jupyter.widget-view+json";

const explorers = new Set();

/** Swap stills and live explorers as this session's kernel gains and loses its widgets. */
export function followKernel(session) {
  const refresh = () => explorers.forEach((explorer) => explorer.refresh());
  const lose = () => {
    forgetRuns(session);
    // The connection forgets its comms only after it has announced a restart.
    setTimeout(refresh);
  };
  session.iopubMessage.connect(refresh);
  session.kernelChanged.connect(lose);
  session.statusChanged.connect((_, status) => /restarting|dead/.test(status) && lose());
}

export class PictureOutput extends Panel {
  constructor(findNotebook) {
    super();
    this.findNotebook = findNotebook;
    this.addClass("featlab-picture");
  }

  async renderModel(model) {
    this.data = model.data;
    this.live = undefined;
    if (this.data[PICTURE].explorer) explorers.add(this);
    this.refresh();
  }

  /** Called at every message from a kernel, so it must do next to nothing if nothing has changed. */
  refresh() {
    this.panel = this.panel?.isDisposed === false ? this.panel : this.findNotebook();
    const kernel = this.panel?.sessionContext.session?.kernel;
    const id = this.data[WIDGET]?.model_id;
    const live = Boolean(kernel?.hasComm(id)) && kernel.status !== "dead";
    if (live === this.live) return;
    this.live = live;
    [...this.widgets].forEach((widget) => widget.dispose());
    this.toggleClass("featlab-live", live);
    if (live) this.showWidget(id);
    else this.showStill();
  }

  showWidget(id) {
    const view = this.panel.content.rendermime.createRenderer(WIDGET);
    this.addWidget(view);
    view.renderModel({ data: { [WIDGET]: { model_id: id } } });
  }

  showStill() {
    const { [PICTURE]: picture, "image/png": png, "text/plain": text } = this.data;
    const still = png ? new Still(png, picture) : new Panel();
    // An explorer that was saved at a bad setting has a sentence in place of a picture.
    if (!png) still.node.append(element("p", {}, picture.alt || text));
    if (picture.explorer) still.node.prepend(this.invitation());
    this.addWidget(still);
  }

  invitation() {
    const button = element(
      "button",
      { className: "jp-mod-styled jp-mod-accept" },
      "Make it live",
    );
    const note = element("span", { role: "status" }, "This runs the notebook’s code up to here.");
    button.onclick = async () => {
      this.refresh();
      const cell = this.panel?.content.widgets.find((c) => c.node.contains(this.node));
      if (!cell) return;
      button.disabled = true;
      note.textContent = "Running…";
      try {
        await runUpTo(this.panel, cell);
        note.textContent = "";
      } catch (error) {
        note.textContent = error.message;
      }
      button.disabled = false;
    };
    return element("div", { className: "featlab-invitation" }, button, note);
  }

  dispose() {
    explorers.delete(this);
    super.dispose();
  }
}
