"""Finds out whether anybody still uses a host that runs as a shared server."""

import psutil


def has_clients(pid: int) -> bool:
    """Whether a terminal or window is connected to the server. If we cannot tell, we assume that one is."""
    try:
        sockets = psutil.Process(pid).net_connections("tcp")
    except psutil.Error:
        return True
    ports = {each.laddr.port for each in sockets if each.status == psutil.CONN_LISTEN}
    return any(each.status == psutil.CONN_ESTABLISHED and each.laddr.port in ports for each in sockets)
