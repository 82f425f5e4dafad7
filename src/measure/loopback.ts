// The only code that opens a connection: to one port, on loopback. It follows no redirect and heeds no proxy setting.
import { get, type Agent } from "node:http";
import { connect } from "node:net";
import type { HttpProbe } from "./options";

const HOSTS = ["127.0.0.1", "::1"] as const;
const CONNECT_TIMEOUT = 1000;
const TOO_MANY_REQUESTS = 429;

export interface Address {
  readonly host: (typeof HOSTS)[number];
  readonly port: number;
}

export interface Answer {
  /** `errored`: a status from 500 up. `cut`: the connection ended before the answer did. `garbled`: that was no HTTP. */
  readonly outcome: "served" | "errored" | "refused" | "cut" | "garbled";
  readonly status?: number;
}

export function accepts(address: Address): Promise<boolean> {
  return new Promise((resolve) => {
    const socket = connect({ ...address, timeout: CONNECT_TIMEOUT });
    const finish = (isOpen: boolean): void => {
      // With nobody listening, a connection that is given the same number as its own port meets itself.
      resolve(isOpen && socket.localPort !== address.port);
      socket.destroy();
    };
    socket.on("connect", () => finish(true));
    socket.on("error", () => finish(false));
    socket.on("timeout", () => finish(false));
  });
}

/** Where the port is open, if it is. */
export async function findListener(port: number): Promise<Address | undefined> {
  for (const host of HOSTS) if (await accepts({ host, port })) return { host, port };
  return undefined;
}

/** @param agent Without one, the request has a new connection. */
export function request(address: Address, { path, headers }: HttpProbe, agent?: Agent): Promise<Answer> {
  return new Promise((resolve) => {
    const sent = get({ ...address, path, headers, agent: agent ?? false }, (response) => {
      const { statusCode: status = 0 } = response;
      response.resume().on("close", () => {
        if (!response.complete) resolve({ outcome: "cut" });
        else resolve({ outcome: status >= 500 ? "errored" : "served", status });
      });
    });
    sent.on("error", ({ code = "" }: NodeJS.ErrnoException) => {
      if (code === "ECONNREFUSED") resolve({ outcome: "refused" });
      else resolve({ outcome: code.startsWith("HPE_") ? "garbled" : "cut" });
    });
  });
}

/** As the kubelet judges an HTTP probe. */
export function passes({ status = 0 }: Answer): boolean {
  return status >= 200 && status < 400;
}

/** The load has brought this about, and not the signal. */
export function isRateLimited({ status }: Answer): boolean {
  return status === TOO_MANY_REQUESTS;
}

/** A probe's failure, on a port that is open. */
export function saysUnready(answer: Answer): boolean {
  return answer.status !== undefined && !passes(answer) && !isRateLimited(answer);
}
