"""What the course asks of a Jupyter server.

Installing the course copies jupyter/config/ into the environment's configuration, which turns this
extension on and JupyterLab's news off. So the command, a Hub and Binder all get the same.
"""

from jupyter_server.serverapp import ServerApp

from softmax_course.figures.saving import before_save


def _load_jupyter_server_extension(server: ServerApp) -> None:
    server.contents_manager.register_pre_save_hook(before_save)


def _jupyter_server_extension_points() -> list[dict[str, str]]:
    return [{"module": __name__}]
