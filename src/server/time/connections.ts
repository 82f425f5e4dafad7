// Whether anything is on its way between the server and its clients. The server alone cannot tell: it knows nothing of
// a request that has not reached it, nor whether its answer has been read. So both ends of each connection are compared.
import { subscribe, unsubscribe } from "node:diagnostics_channel";
import type { Socket } from "node:net";
import { getOrCreate } from "../../objects/plain";
import type { Listener } from "../http/listener";

interface Connection {
  client?: Socket;
  server?: Socket;
}

interface FetchMessage {
  readonly request: { readonly origin: string };
}

function isClosing(socket: Socket): boolean {
  return socket.destroyed || socket.writableEnded;
}

function isAtRest({ client, server }: Connection): boolean {
  if (!client) return true;
  if (!server) return client.destroyed;
  if (client.destroyed) return server.destroyed;
  // The client has stopped reading, and what it is owed will wait for it.
  if (client.readableLength > 0) return true;
  if (isClosing(client) || isClosing(server)) return false;
  return client.bytesWritten === server.bytesRead && server.bytesWritten === client.bytesRead;
}

export class Connections {
  /** The sockets that this thread is opening, to the server or elsewhere. */
  readonly #connecting = new Set<Socket>();
  /** Requests of `fetch` that have no answer yet. Its first one waits for a parser to compile, with no byte moving. */
  readonly #fetches = new Set<object>();
  readonly #subscriptions: Readonly<Record<string, (message: unknown) => void>> = {
    "net.client.socket": (message) => this.#follow((message as { socket: Socket }).socket),
    "undici:request:create": (message) => {
      const { request } = message as FetchMessage;
      if (URL.canParse(request.origin) && new URL(request.origin).origin === this.listener.url)
        this.#fetches.add(request);
    },
    "undici:request:headers": (message) => this.#fetches.delete((message as FetchMessage).request),
    "undici:request:error": (message) => this.#fetches.delete((message as FetchMessage).request),
  };
  /** By the client's port. */
  readonly #open = new Map<number | undefined, Connection>();
  #openedOrClosed = 0;
  #accepted = 0;
  #made = 0;

  constructor(private readonly listener: Listener) {
    for (const [channel, onMessage] of Object.entries(this.#subscriptions)) subscribe(channel, onMessage);
    listener.http.on("connection", (socket: Socket) => {
      this.#accepted++;
      this.#add(socket.remotePort, "server", socket);
    });
  }

  stop(): void {
    for (const [channel, onMessage] of Object.entries(this.#subscriptions)) unsubscribe(channel, onMessage);
  }

  get areAtRest(): boolean {
    return this.#connecting.size === 0 && this.#fetches.size === 0 && [...this.#open.values()].every(isAtRest);
  }

  /** It changes whenever a byte is read or a connection opens or closes. */
  get activity(): string {
    let bytes = 0;
    for (const { client, server } of this.#open.values())
      bytes += (client?.bytesRead ?? 0) - (client?.readableLength ?? 0) + (server?.bytesRead ?? 0);
    return `${this.#openedOrClosed}/${bytes}`;
  }

  /** How many connections have come from another process or thread. It is only right while they are at rest. */
  get strangers(): number {
    return this.#accepted - this.#made;
  }

  #follow(socket: Socket): void {
    this.#connecting.add(socket);
    socket.once("close", () => this.#connecting.delete(socket));
    socket.once("connect", () => {
      this.#connecting.delete(socket);
      if (socket.remotePort !== this.listener.port) return;
      this.#made++;
      this.#add(socket.localPort, "client", socket);
    });
  }

  #add(port: number | undefined, end: keyof Connection, socket: Socket): void {
    const connection = getOrCreate(this.#open, port, () => ({}));
    connection[end] = socket;
    this.#openedOrClosed++;
    socket.once("close", () => {
      this.#openedOrClosed++;
      const { client, server } = connection;
      if ((client?.destroyed ?? true) && (server?.destroyed ?? true)) this.#open.delete(port);
    });
  }
}
