import { connect, createServer, type Socket } from "node:net";
import { pipeline } from "node:stream";
import { API_PORT } from "./api";

export const LINK_PORT = 6444;

/** The kubelet's only way to the API server. Cutting it is a network partition. */
export class Link {
  private up = true;
  private readonly sockets = new Set<Socket>();

  constructor() {
    createServer({ noDelay: true }, (near) => this.carry(near)).listen(LINK_PORT, "127.0.0.1");
  }

  cut(): void {
    this.up = false;
    for (const socket of this.sockets) socket.destroy();
  }

  heal(): void {
    this.up = true;
  }

  private carry(near: Socket): void {
    if (!this.up) return void near.destroy();
    const far = connect({ host: "127.0.0.1", port: API_PORT, noDelay: true });
    this.sockets.add(near);
    pipeline(near, far, near, () => this.sockets.delete(near));
  }
}
