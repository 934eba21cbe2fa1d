"""A loopback TCP proxy that loses what it is told to."""

import socket
import threading
from contextlib import suppress


class Proxy:
    """`with Proxy(target_port) as proxy`, then connect to `proxy.port`."""

    def __init__(self, target_port, port=0):
        self.target_port = target_port
        self.dropped = 0
        self.hidden = b""
        """Bytes that are blanked out of every reply."""
        self._listener = socket.create_server(("127.0.0.1", port))
        self.port = self._listener.getsockname()[1]
        self._lock = threading.Lock()
        self._pipes = set()
        self._closing = False
        self._marker, self._drops_left, self._cut = b"", 0, True

    def __enter__(self):
        self._acceptor = threading.Thread(target=self._accept, daemon=True)
        self._acceptor.start()
        return self

    def __exit__(self, *_):
        self._closing = True
        with suppress(OSError), socket.create_connection(("127.0.0.1", self.port)):
            self._acceptor.join()
        self._listener.close()
        self.cut()

    def cut(self):
        """Close the present connections. New ones work."""
        for pipe in list(self._pipes):
            pipe.cut()

    def drop_replies(self, marker, times=1, cut=True):
        """Deliver the next requests that hold `marker`, but lose their replies, and cut the line or not."""
        with self._lock:
            self._marker, self._drops_left, self._cut = marker, times, cut

    def go_silent(self):
        """Lose everything on the present connections, and close none. New ones work."""
        for pipe in list(self._pipes):
            pipe.silent = True

    def _accept(self):
        while True:
            client, _ = self._listener.accept()
            if self._closing:
                client.close()
                return
            try:
                pipe = _Pipe(client, socket.create_connection(("127.0.0.1", self.target_port)))
            except OSError:
                client.close()
            else:
                threading.Thread(target=self._serve, args=[pipe], daemon=True).start()

    def _serve(self, pipe):
        self._pipes.add(pipe)
        replies = threading.Thread(target=self._pass_replies, args=[pipe], daemon=True)
        replies.start()
        self._pass_requests(pipe)
        replies.join()
        self._pipes.discard(pipe)
        pipe.client.close()
        pipe.server.close()

    def _pass_requests(self, pipe):
        with suppress(OSError):
            while data := pipe.client.recv(65536):
                with self._lock:
                    if self._drops_left and not pipe.doomed and self._marker in data:
                        self._drops_left -= 1
                        pipe.doomed = True
                if not pipe.silent:
                    pipe.server.sendall(data)
        pipe.cut()

    def _pass_replies(self, pipe):
        with suppress(OSError):
            while data := pipe.server.recv(65536):
                if pipe.doomed:
                    with self._lock:
                        pipe.doomed = False
                        self.dropped += 1
                    if self._cut:
                        break
                elif not pipe.silent:
                    pipe.client.sendall(
                        data.replace(self.hidden, b"\n" * len(self.hidden)) if self.hidden else data
                    )
        pipe.cut()


class _Pipe:
    def __init__(self, client, server):
        self.client, self.server = client, server
        self.doomed = self.silent = False
        for end in (client, server):
            end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)

    def cut(self):
        for end in (self.client, self.server):
            with suppress(OSError):
                end.shutdown(socket.SHUT_RDWR)
