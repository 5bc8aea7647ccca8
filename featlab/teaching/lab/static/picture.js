// The output of a Picture or an Explorer. It is safe in an untrusted notebook: from the file it
// takes a PNG, numbers and plain text, and it shows a widget only if the reader's kernel made it.
import { element } from "./dom.js";
import { PageConfig, Panel } from "./jupyterlab.js";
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

/**
 * A kernel is "busy" for a moment at each move of a slider. JupyterLab would redraw its toolbar,
 * status bar, file list and favicon twice each time, ahead of the picture.
 */
function ignoreBusyWidgets() {
  const option = "untracked_message_types";
  const types = new Set(JSON.parse(PageConfig.getOption(option) || "[]")).add("comm_msg");
  PageConfig.setOption(option, JSON.stringify([...types]));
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
    ignoreBusyWidgets();
    const view = this.panel.content.rendermime.createRenderer(WIDGET);
    this.addWidget(view);
    view.renderModel({ data: { [WIDGET]: { model_id: id } } });
  }

  showStill() {
    const { [PICTURE]: picture, "image/png": png } = this.data;
    const still = new Still(png, picture);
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
