// What we use of JupyterLab's own modules. See ../installed/entry.js.
const shared = (name) => window._JUPYTERLAB.featlab.require(name);

export const { ILabShell } = await shared("@jupyterlab/application");
export const { ICommandPalette } = await shared("@jupyterlab/apputils");
export const { IConsoleTracker } = await shared("@jupyterlab/console");
export const { PageConfig } = await shared("@jupyterlab/coreutils");
export const { INotebookTracker, NotebookActions } = await shared("@jupyterlab/notebook");
export const { IRenderMimeRegistry } = await shared("@jupyterlab/rendermime");
export const { CommandToolbarButton } = await shared("@jupyterlab/ui-components");
export const { Panel, Widget } = await shared("@lumino/widgets");
