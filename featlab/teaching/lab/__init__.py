"""What featlab adds to JupyterLab: how it is started, a server extension and a browser extension."""
