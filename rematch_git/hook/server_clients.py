"""Whether anybody still uses a host that runs as a shared server."""

import psutil


def has_clients(pid: int) -> bool:
    """Every terminal and window holds a connection open for the server's events. In doubt, one is there."""
    try:
        sockets = psutil.Process(pid).net_connections("tcp")
    except psutil.Error:
        return True
    ports = {each.laddr.port for each in sockets if each.status == psutil.CONN_LISTEN}
    return any(each.status == psutil.CONN_ESTABLISHED and each.laddr.port in ports for each in sockets)
