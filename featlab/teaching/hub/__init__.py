"""One JupyterHub for a class: the hub's settings, and what runs as a student at their login."""
