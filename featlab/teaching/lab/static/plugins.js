// featlab's JupyterLab plugins. These files are served as they are: there is nothing to build.
import { addStyleSheet } from "./dom.js";
import * as lab from "./jupyterlab.js";
import { giveKeysToControls } from "./keys.js";
import { PICTURE, PictureOutput, followKernel } from "./picture.js";
import { SlideShow } from "./show.js";

const TABLET_WIDTH = 1024;
// The lowest rank is preferred, and the widget view has -10.
const PICTURE_RANK = -20;

await Promise.all(["picture.css", "show.css"].map(addStyleSheet));

const pictures = {
  id: "featlab:pictures",
  description: "Shows an explorer live if the kernel has it, and otherwise its still.",
  requires: [lab.IRenderMimeRegistry, lab.INotebookTracker],
  optional: [lab.IConsoleTracker],
  activate(_app, rendermime, notebooks, consoles) {
    const createRenderer = ({ resolver }) =>
      new PictureOutput(() => notebooks.find((panel) => panel.context.urlResolver === resolver));
    rendermime.addFactory({ safe: true, mimeTypes: [PICTURE], createRenderer }, PICTURE_RANK);
    notebooks.widgetAdded.connect((_, panel) => followKernel(panel.sessionContext));
    // A console has no saved outputs, so the plain widget view serves.
    consoles?.widgetAdded.connect((_, panel) => panel.console.rendermime.removeMimeType(PICTURE));
  },
};

const keys = {
  id: "featlab:keys",
  description: "Leaves the keys that are pressed in a control to that control.",
  activate: (app) => giveKeysToControls(app.commands),
};

const slides = {
  id: "featlab:slides",
  description: "Presents a notebook as slides.",
  requires: [lab.INotebookTracker, lab.ILabShell],
  optional: [lab.ICommandPalette],
  activate({ commands, docRegistry }, notebooks, shell, palette) {
    const id = "featlab:slide-show";
    commands.addCommand(id, {
      label: ({ toolbar }) => (toolbar ? "Slides" : "Start Slide Show"),
      caption: "Present this notebook as slides, from the selected cell",
      isEnabled: ({ toolbar }) => Boolean(toolbar) || notebooks.has(shell.currentWidget),
      execute: () => SlideShow.start(notebooks.currentWidget, shell, commands),
    });
    palette?.addItem({ command: id, category: "Notebook Operations" });
    docRegistry.addWidgetExtension("Notebook", {
      createNew(panel) {
        const button = new lab.CommandToolbarButton({ commands, id, args: { toolbar: true } });
        // A toolbar button takes no focus, so another notebook may be the current one.
        button.node.addEventListener("pointerdown", () => panel.content.node.focus());
        panel.toolbar.insertItem(10, "featlab-slides", button);
        return button;
      },
    });
  },
};

const tablet = {
  id: "featlab:tablet",
  description: "Starts with the file browser closed on a narrow screen.",
  requires: [lab.ILabShell],
  activate(app, shell) {
    app.restored.then(() => window.innerWidth <= TABLET_WIDTH && shell.collapseLeft());
  },
};

export const plugins = [pictures, keys, slides, tablet].map((p) => ({ ...p, autoStart: true }));
