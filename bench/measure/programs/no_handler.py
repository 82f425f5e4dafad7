import os
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        time.sleep(0 if self.path == "/ready" else 0.1)
        self.send_response(200)
        self.end_headers()


address = ("127.0.0.1", int(os.environ["PORT"]))
ThreadingHTTPServer(address, Handler).serve_forever()
