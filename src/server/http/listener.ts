import { once } from "node:events";
import { createServer, type Server } from "node:http";
import type { AddressInfo, Socket } from "node:net";
import { getSystemErrorMap } from "node:util";
import { UsageError } from "../../errors";
import { statusOf, badRequest } from "./status";

const LOOPBACK = "127.0.0.1";

export interface Listener {
  readonly http: Server;
  readonly port: number;
  readonly url: string;
  close(): Promise<void>;
}

/** Node's own answer to what is not HTTP has no body. */
function refuseMalformed(error: Error, socket: Socket): void {
  if (!socket.writable || socket.bytesWritten > 0) return void socket.destroy();
  const body = JSON.stringify(statusOf(badRequest(`the request is not valid HTTP: ${error.message}`)));
  const headers = ["Content-Type: application/json", `Content-Length: ${Buffer.byteLength(body)}`, "Connection: close"];
  socket.end(["HTTP/1.1 400 Bad Request", ...headers, "", body].join("\r\n"), () => socket.destroy());
}

export async function listen(wantedPort: number): Promise<Listener> {
  // An idle connection is never closed, since a client under fake timers cannot tell when that is due.
  const http = createServer({ keepAliveTimeout: 0 });
  http.on("clientError", refuseMalformed);
  try {
    await once(http.listen(wantedPort, LOOPBACK), "listening");
  } catch (error) {
    const { errno = 0, message } = error as NodeJS.ErrnoException;
    const why = getSystemErrorMap().get(errno)?.[1] ?? message;
    throw new UsageError(`Cannot listen on ${LOOPBACK}:${wantedPort}: ${why}.`, { cause: error });
  }

  const { port } = http.address() as AddressInfo;
  const close = async (): Promise<void> => {
    const closed = once(http.close(), "close");
    http.closeAllConnections();
    await closed;
  };
  return { http, port, url: `http://${LOOPBACK}:${port}`, close };
}
