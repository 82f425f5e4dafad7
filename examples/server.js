// An app for `kubelet-sim measure`. It takes a second to boot and, like many, has no handler for SIGTERM.
import { createServer } from "node:http";

const server = createServer((request, response) => response.end("ok"));
setTimeout(() => server.listen(process.env.PORT ?? 24080, "127.0.0.1"), 1000);
