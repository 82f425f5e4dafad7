// Usage: node server.js PORT MODE [PID_FILE]
import { spawn } from "node:child_process";
import { appendFileSync } from "node:fs";
import { createServer } from "node:http";
import { createServer as createTcpServer } from "node:net";

const [port, mode, pidFile] = process.argv.slice(2);
let statusOf = () => 200;
const server = createServer((request, response) => response.writeHead(statusOf(request)).end());
let listen = () => server.listen(Number(port), "127.0.0.1");
const onSigterm = (handler) => process.on("SIGTERM", handler);
const exitSoon = (code = 0) => setTimeout(() => process.exit(code), 1500);

const MODES = {
  unhandled() {},
  exits: () => onSigterm(() => process.exit(3)),
  ignores: () => onSigterm(() => {}),
  quits: () => process.on("SIGQUIT", () => process.exit(0)),
  errors: () =>
    onSigterm(() => {
      statusOf = () => 503;
      exitSoon();
    }),
  unready: () =>
    onSigterm(() => {
      statusOf = ({ url }) => (url === "/ready" ? 503 : 200);
      exitSoon();
    }),
  closes() {
    server.keepAliveTimeout = 200;
    onSigterm(() => server.close());
  },
  lingers: () =>
    onSigterm(() => {
      server.close().closeAllConnections();
      setInterval(() => {}, 1000);
    }),
  reraises: () => process.once("SIGTERM", () => setTimeout(() => process.kill(process.pid, "SIGTERM"), 600)),
  drainsAndReraises() {
    server.keepAliveTimeout = 200;
    process.once("SIGTERM", () => server.close(() => process.kill(process.pid, "SIGTERM")));
  },
  warms() {
    MODES.exits();
    let firstAskedAt;
    const isWarm = () => Date.now() > (firstAskedAt ??= Date.now()) + 1000;
    statusOf = ({ url, headers }) => (url !== "/ready" || (headers["x-probe"] === "kubelet" && isWarm()) ? 200 : 503);
    globalThis.ballast = Buffer.alloc(150 * 2 ** 20, 1);
    const now = listen;
    listen = () => setTimeout(now, 500);
  },
  tires() {
    // As many as it takes to see that it is up.
    let requests = 0;
    statusOf = () => (++requests > 7 ? 503 : 200);
  },
  limits() {
    onSigterm(() => exitSoon());
    let probes = 0;
    statusOf = ({ url }) => (url === "/ready" && ++probes > 1 ? 429 : 200);
  },
  broken: () => (statusOf = () => 500),
  silent: () => (listen = () => setInterval(() => {}, 1000)),
  redis() {
    MODES.exits();
    const answer = (socket) => socket.on("error", () => {}).end("-ERR unknown command\r\n");
    listen = () => createTcpServer(answer).listen(Number(port), "127.0.0.1");
  },
};
MODES[mode]();

if (pidFile) {
  const helper = spawn(process.execPath, ["-e", "setTimeout(() => {}, 120_000)"], { detached: true, stdio: "ignore" });
  appendFileSync(pidFile, `${process.pid}\n${helper.pid}\n`);
}
listen();
