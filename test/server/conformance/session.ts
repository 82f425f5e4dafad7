import type { IncomingMessage } from "node:http";
import { createInterface } from "node:readline";
import { open, readBody, type Body, type Request, type Target } from "./client";
import { mask } from "./masks";

export interface Answer {
  request: string;
  code: number;
  contentType?: string;
  warnings?: string[];
  retryAfter?: string;
  /** Of an update: whether the object's resource version is another than the last that the session saw. */
  wrote?: boolean;
  body?: unknown;
  /** Of a watch that began. */
  events?: unknown[];
}

/** By the name of the request. */
export type Answers = Record<string, Answer>;

interface Options extends Pick<Request, "headers"> {
  /** What a successful request is about, if not the whole body. A failure is always kept whole. */
  part?: (body: Body) => unknown;
}

export interface WatchEvent {
  type: string;
  object: Body;
}

export interface Watch {
  /** Records the events up to the first that `isLast`, and hangs up. */
  until(isLast: (event: WatchEvent) => unknown): Promise<void>;
  /** Records the events until the server ends the watch. */
  untilEnd(): Promise<void>;
}

const PATCH_TYPES = {
  json: "application/json-patch+json",
  merge: "application/merge-patch+json",
  strategic: "application/strategic-merge-patch+json",
  apply: "application/apply-patch+yaml",
};

/** In real milliseconds. */
const LONGEST_WAIT = 20_000;

/** Sends requests, and keeps the masked answer to each that has a name. */
export class Session {
  readonly answers: Answers = {};
  /** By UID. */
  private readonly versions = new Map<string, string>();

  constructor(private readonly target: Target) {}

  get(name: string, path: string, options?: Options): Promise<Body> {
    return this.send(name, { method: "GET", path, ...options });
  }

  post(name: string, path: string, body: unknown, options?: Options): Promise<Body> {
    return this.send(name, { method: "POST", path, body, ...options });
  }

  put(name: string, path: string, body: unknown, options?: Options): Promise<Body> {
    return this.send(name, { method: "PUT", path, body, ...options });
  }

  patch(name: string, type: keyof typeof PATCH_TYPES, path: string, body: unknown, options?: Options): Promise<Body> {
    return this.send(name, { method: "PATCH", path, body, headers: { "Content-Type": PATCH_TYPES[type] }, ...options });
  }

  delete(name: string, path: string, body?: unknown, options?: Options): Promise<Body> {
    return this.send(name, { method: "DELETE", path, body, ...options });
  }

  async send(name: string, request: Request & Options): Promise<Body> {
    const response = await open(this.target, request);
    const body = await readBody(response);
    const wrote = this.noteVersion(body);
    const isSuccess = response.statusCode! < 400;
    const isUpdate = isSuccess && ["PUT", "PATCH"].includes(request.method);
    const kept = isSuccess && request.part ? request.part(body) : body;
    this.record(name, request, response, { wrote: isUpdate ? wrote : undefined, body: kept });
    return body;
  }

  async watch(name: string, path: string, { part = (body) => body, headers }: Options = {}): Promise<Watch> {
    const request = { method: "GET", path, headers };
    const response = await open(this.target, request);
    if (response.statusCode !== 200) {
      this.record(name, request, response, { body: await readBody(response) });
      return { until: async () => {}, untilEnd: async () => {} };
    }

    const events: WatchEvent[] = [];
    let hasEnded = false;
    createInterface(response)
      .on("line", (line) => events.push(JSON.parse(line)))
      .on("error", () => (hasEnded = true))
      .on("close", () => (hasEnded = true));
    const until: Watch["until"] = async (isLast) => {
      await this.waitUntil(`the watch "${name}" ends`, () => hasEnded || events.some(isLast));
      response.destroy();
      const seen = events.slice(0, events.findIndex(isLast) + 1 || undefined);
      const kept = seen.map(({ type, object }) => ({ type, object: type === "ERROR" ? object : part(object) }));
      this.record(name, request, response, { events: kept });
    };
    return { until, untilEnd: () => until(() => false) };
  }

  /** A request that only sets the scene. It is not recorded, and must succeed. */
  async prepare(method: string, path: string, body?: unknown): Promise<Body> {
    const headers = method === "PATCH" ? { "Content-Type": PATCH_TYPES.merge } : {};
    const response = await open(this.target, { method, path, body, headers });
    const reply = await readBody(response);
    if (response.statusCode! >= 400) throw new Error(`${method} ${path}: ${JSON.stringify(reply)}`);
    this.noteVersion(reply);
    return reply;
  }

  /** Waits until the path can be read, and what it gives passes the test. */
  async waitFor(path: string, test: (body: Body) => unknown = () => true): Promise<Body> {
    let body!: Body;
    await this.waitUntil(`${path} passes ${test}`, async () => {
      const response = await open(this.target, { method: "GET", path });
      body = await readBody(response);
      return response.statusCode === 200 && test(body);
    });
    this.noteVersion(body);
    return body;
  }

  async waitUntilGone(path: string): Promise<void> {
    await this.waitUntil(`${path} has gone`, async () => {
      const response = await open(this.target, { method: "GET", path });
      return response.resume().statusCode === 404;
    });
  }

  private async waitUntil(what: string, holds: () => unknown): Promise<void> {
    const deadline = Date.now() + LONGEST_WAIT;
    while (!(await holds())) {
      if (Date.now() > deadline) throw new Error(`gave up waiting until ${what}`);
      await this.target.pause();
    }
  }

  /** Returns whether it is new. */
  private noteVersion({ metadata }: Body): boolean {
    if (!metadata?.uid) return false;
    const isNew = this.versions.get(metadata.uid) !== metadata.resourceVersion;
    this.versions.set(metadata.uid, metadata.resourceVersion);
    return isNew;
  }

  private record(name: string, { method, path }: Request, response: IncomingMessage, content: Partial<Answer>): void {
    if (name in this.answers) throw new Error(`two requests are called "${name}"`);
    this.answers[name] = mask({
      request: `${method} ${path}`,
      code: response.statusCode,
      contentType: response.headers["content-type"],
      warnings: response.headersDistinct.warning,
      retryAfter: response.headers["retry-after"],
      ...content,
    }) as Answer;
  }
}
