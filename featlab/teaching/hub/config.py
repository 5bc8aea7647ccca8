"""JupyterHub's settings for a class whose students each have an account on this machine."""

import sys
from pathlib import Path
from urllib.parse import urlsplit

from traitlets.config import Config

from featlab.teaching.handout import open_handout

# A whole class logs in within the same minute.
START_SECONDS = 300


def configure(
    c: Config,
    handout: str | Path,
    url: str = "http://featlab.localhost:8000",
    group: str = "students",
    state: str | Path = "/var/lib/featlab-hub",
) -> None:
    """Call this in jupyterhub_config.py. A setting that follows the call overrides it.

    `url` is what students type, and `group` the system group that may log in. `state` is a folder
    for the hub alone. Whatever the URL, the hub listens only on loopback, at its port or else 8000.
    """
    handout, state, address = Path(handout).absolute(), Path(state).absolute(), urlsplit(url)
    if address.scheme not in ("http", "https") or not address.hostname:
        raise ValueError(f"Give url as in https://lab.example.edu, not {url!r}.")
    # Refuses anything but a hand-out, such as the teacher's own course with its solutions.
    with open_handout(handout):
        pass

    c.JupyterHub.bind_url = f"http://127.0.0.1:{address.port or 8000}"
    # On a shared host name, a page from one student's server could act as whoever opens it.
    c.JupyterHub.public_url = c.JupyterHub.subdomain_host = url.rstrip("/")
    c.JupyterHub.cookie_host_prefix_enabled = address.scheme == "https"
    c.JupyterHub.authenticator_class = "pam"
    c.PAMAuthenticator.allowed_groups = {group}
    # An account that is removed after the term must not keep the hub from starting.
    c.Authenticator.delete_invalid_users = True

    state.mkdir(parents=True, exist_ok=True)
    state.chmod(0o700)
    c.JupyterHub.db_url = f"sqlite:///{state / 'jupyterhub.sqlite'}"
    c.JupyterHub.cookie_secret_file = str(state / "cookie-secret")
    # The installation is not on the path of a service.
    c.ConfigurableHTTPProxy.command = [str(Path(sys.prefix, "bin", "configurable-http-proxy"))]
    c.ConfigurableHTTPProxy.pid_file = str(state / "proxy.pid")

    # With -I, no module in a student's home can stand in for a library and lock them out.
    c.Spawner.cmd = [sys.executable, "-I", "-m", "featlab.teaching.hub.login", str(handout)]
    c.Spawner.start_timeout = c.Spawner.http_timeout = START_SECONDS
    # The course is upgraded as a server starts, when no notebook can be open.
    c.JupyterHub.shutdown_on_logout = True
