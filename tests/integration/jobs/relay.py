"""A TCP relay in front of a test's own server, which can break the connection at a chosen request."""

import select
import socket
import socketserver
import threading
from contextlib import contextmanager, suppress
from urllib.parse import urlsplit


@contextmanager
def relay(uri, marker, faults):
    """Give a URI. A request that holds `marker` is sent on, one of `faults` is called, and the line drops.

    So the client cannot tell whether it was carried out. `faults` is a list, which is used up.
    """
    server = urlsplit(uri)

    class Line(socketserver.BaseRequestHandler):
        def handle(self):
            with suppress(OSError), socket.create_connection((server.hostname, server.port)) as upstream:
                other = {self.request: upstream, upstream: self.request}
                for end in other:
                    end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                while True:
                    sender = select.select(list(other), [], [])[0][0]
                    if not (data := sender.recv(2**20)):
                        return
                    other[sender].sendall(data)
                    if marker.encode() in data:
                        with suppress(IndexError):
                            return faults.pop()()

    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Line) as listener:
        listener.daemon_threads = True
        threading.Thread(target=listener.serve_forever, daemon=True).start()
        try:
            yield f"bolt://127.0.0.1:{listener.server_address[1]}"
        finally:
            listener.shutdown()
