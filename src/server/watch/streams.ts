// Responses that stay open: watches, and logs that are followed.
import type { ServerResponse } from "node:http";
import { Audience } from "../../apiserver/audience";
import { topicOf } from "./history";

/** The next piece of a response, or `undefined` if there is none for now. */
type Source = () => string | undefined;

export interface StreamOptions {
  /** A change to an object of this kind wakes the stream. */
  readonly groupKind: string;
  /** If it is given, only a change to an object of this name does. */
  readonly name?: string;
  readonly contentType: "application/json" | "text/plain";
}

/** It asks its source for more only while the client keeps up, so a client that does not read costs one piece. */
export class Stream {
  readonly groupKind: string;
  readonly isWatch: boolean;
  #cleanUps: (() => void)[] = [];
  #isOpen = true;
  #isAwake = false;

  constructor(
    private readonly response: ServerResponse,
    { groupKind, contentType }: StreamOptions,
    private readonly source: Source,
  ) {
    this.groupKind = groupKind;
    this.isWatch = contentType === "application/json";
    response.writeHead(200, { "Content-Type": contentType }).flushHeaders();
    response.on("drain", () => this.#pump());
    response.on("close", () => this.#close());
    this.wake();
  }

  /** It is called within a write to the API, and so leaves the work for afterwards. Fake timers do not hold a promise. */
  wake(): void {
    if (this.#isAwake) return;
    this.#isAwake = true;
    void Promise.resolve().then(() => {
      this.#isAwake = false;
      this.#pump();
    });
  }

  onClose(cleanUp: () => void): void {
    this.#cleanUps.push(cleanUp);
  }

  end(lastPiece = ""): void {
    if (this.#isOpen) this.response.end(lastPiece);
    this.#close();
  }

  cut(): void {
    this.response.destroy();
    this.#close();
  }

  #pump(): void {
    while (this.#isOpen && !this.response.writableNeedDrain) {
      const piece = this.source();
      if (piece === undefined) return;
      if (piece) this.response.write(piece);
    }
  }

  #close(): void {
    this.#isOpen = false;
    for (const cleanUp of this.#cleanUps.splice(0)) cleanUp();
  }
}

export class Streams {
  readonly #open = new Set<Stream>();
  readonly #toWake = new Audience<Stream>();

  open(response: ServerResponse, options: StreamOptions, source: Source): Stream {
    const stream = new Stream(response, options, source);
    this.#open.add(stream);
    stream.onClose(() => this.#open.delete(stream));
    stream.onClose(this.#toWake.subscribe(stream, topicOf(options.groupKind, options.name)).clear);
    return stream;
  }

  watches(): Stream[] {
    return [...this.#open].filter(({ isWatch }) => isWatch);
  }

  wake(groupKind: string, name: string): void {
    for (const { member: stream } of this.#toWake.of([topicOf(groupKind), topicOf(groupKind, name)])) stream.wake();
  }

  cutAll(): void {
    for (const stream of this.#open) stream.cut();
  }
}
