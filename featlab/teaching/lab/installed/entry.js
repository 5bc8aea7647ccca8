// The module federation container that JupyterLab expects of a prebuilt extension. It is copied at
// installation, so it holds nothing else: the extension itself is served from the Python package.
(window._JUPYTERLAB ??= {}).featlab = {
  init(shareScope) {
    this.shareScope = shareScope;
  },
  async require(name) {
    const versions = Object.values(this.shareScope[name]);
    return (await (versions.find((version) => version.loaded) ?? versions[0]).get())();
  },
  async get() {
    const { PageConfig } = await this.require("@jupyterlab/coreutils");
    const { plugins } = await import(`${PageConfig.getBaseUrl()}featlab/static/plugins.js`);
    return () => [...plugins];
  },
};
