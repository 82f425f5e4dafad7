import { MINUTE, SECOND } from "../../clock/duration";
import type { ApiError } from "../../errors";
import type { KubeObject } from "../../objects/types";
import { acceptedBy, notAcceptable, YAML } from "../http/accept";
import { asRefusal, internalError, invalidOptions, statusOf } from "../http/status";
import type { Call } from "../rest/call";
import { presenterOf, type Presenter } from "../rest/present";
import { integerIn, isSet, resourceVersionIn } from "../rest/query";
import { selectedBy, selectedName, selectionOf, type Selection } from "../rest/selection";
import type { Change, KindHistory } from "./history";
import type { Stream } from "./streams";

/** A real server picks a time from this to twice this. */
const DEFAULT_TIMEOUT = 30 * MINUTE;
const BOOKMARK_PERIOD = MINUTE;
const EVENTS_IN_A_PIECE = 32;

/** Watchers of one kind are sent the same objects, which are frozen. */
const jsonByObject = new WeakMap<object, string>();

function lineOf(type: string, object: object): string {
  const json = jsonByObject.get(object) ?? JSON.stringify(object);
  jsonByObject.set(object, json);
  return `{"type":"${type}","object":${json}}\n`;
}

function atRevision(object: KubeObject, revision: number): KubeObject {
  return { ...object, metadata: { ...object.metadata, resourceVersion: String(revision) } };
}

function checkOptions({ query, headers }: Call): void {
  if (acceptedBy(headers)?.mediaType === YAML) throw notAcceptable("a watch is served only as application/json");
  const match = query.get("resourceVersionMatch");
  const hasInitialEvents = query.has("sendInitialEvents");
  const problems: string[] = [];
  if (hasInitialEvents && match !== "NotOlderThan")
    problems.push("Forbidden: sendInitialEvents requires setting resourceVersionMatch to NotOlderThan");
  if (match && !hasInitialEvents)
    problems.push("Forbidden: resourceVersionMatch is forbidden for watch unless sendInitialEvents is provided");
  if (match && match !== "NotOlderThan")
    problems.push(`Unsupported value: ${JSON.stringify(match)}: supported values: "NotOlderThan"`);
  if (problems.length > 0) throw invalidOptions("ListOptions", "resourceVersionMatch", ...problems);
}

/** One client's place in the history of a kind. It holds no events of its own, however far behind the client is. */
class Watch {
  readonly #presenter: Presenter;
  readonly #isSelected: Selection;
  #history: KindHistory;
  readonly #stream: Stream;
  /** The objects that are yet to be sent as the initial events, last first. */
  readonly #initial: KubeObject[] = [];
  #owesEndOfInitial = false;
  #owesBookmark = false;
  #hasTimedOut = false;
  /** Every change up to this revision has been sent or passed over. */
  #revision: number;

  constructor(private readonly call: Call) {
    const { server, resource, query, response } = call;
    const { groupKind } = resource;
    checkOptions(call);
    this.#presenter = presenterOf(call);
    this.#isSelected = selectionOf(call);
    this.#history = server.history.of(groupKind);
    const timeout = (integerIn(query, "timeoutSeconds") ?? 0) * SECOND || DEFAULT_TIMEOUT;
    const hasBookmarks = isSet(query, "allowWatchBookmarks");

    const from = resourceVersionIn(call);
    const hasInitialEvents = query.has("sendInitialEvents") ? isSet(query, "sendInitialEvents") : !from;
    this.#revision = from && !hasInitialEvents ? from : server.cluster.api.revision;
    if (hasInitialEvents) {
      this.#initial = selectedBy(call).reverse();
      this.#owesEndOfInitial = hasBookmarks && query.has("sendInitialEvents");
    }

    const name = selectedName(call);
    this.#stream = server.streams.open(response, { groupKind, name, contentType: "application/json" }, () =>
      this.#next(),
    );
    if (!this.#history.reaches(this.#revision)) {
      this.#fail(this.#history.tooOld(this.#revision));
      return;
    }
    if (name !== undefined) this.#narrowTo(name);
    this.#setTimers(timeout, hasBookmarks);
  }

  /** Changes to other objects then cost it nothing, and cannot leave it behind. */
  #narrowTo(name: string): void {
    const { server, resource } = this.call;
    const { history, end } = server.history.excerpt(resource.groupKind, name, this.#revision);
    this.#history = history;
    this.#stream.onClose(end);
  }

  #setTimers(timeout: number, hasBookmarks: boolean): void {
    const { time } = this.call.server;
    const cancelTimeout = time.after(timeout, () => {
      this.#hasTimedOut = true;
      this.#owesBookmark = hasBookmarks;
      this.#stream.wake();
    });
    const onBookmarkDue = (): void => {
      this.#owesBookmark = true;
      this.#stream.wake();
      cancelBookmark = time.after(BOOKMARK_PERIOD, onBookmarkDue);
    };
    let cancelBookmark = hasBookmarks ? time.after(BOOKMARK_PERIOD, onBookmarkDue) : undefined;
    this.#stream.onClose(cancelTimeout);
    this.#stream.onClose(() => cancelBookmark?.());
  }

  #next(): string | undefined {
    try {
      const piece = this.#nextInitial() ?? this.#nextChanges() ?? this.#nextBookmark();
      if (piece === undefined && this.#hasTimedOut) this.#stream.end();
      return piece;
    } catch (error) {
      const refusal = asRefusal(error);
      if (!refusal) this.call.server.time.failure.note(error);
      this.#fail(refusal ?? internalError(error));
      return undefined;
    }
  }

  #nextInitial(): string | undefined {
    const objects = this.#initial.splice(-EVENTS_IN_A_PIECE).reverse();
    if (objects.length > 0) return objects.map((object) => this.#event("ADDED", object)).join("");
    if (!this.#owesEndOfInitial) return undefined;
    this.#owesEndOfInitial = false;
    return this.#bookmark({ "k8s.io/initial-events-end": "true" });
  }

  #nextChanges(): string | undefined {
    const changes = this.#history.after(this.#revision, EVENTS_IN_A_PIECE);
    if (changes.length === 0) return undefined;
    this.#revision = (changes.at(-1) as Change).revision;
    return changes.map((change) => this.#eventFor(change)).join("");
  }

  #nextBookmark(): string | undefined {
    if (!this.#owesBookmark) return undefined;
    this.#owesBookmark = false;
    this.#revision = Math.max(this.#revision, this.call.server.cluster.api.revision);
    return this.#bookmark();
  }

  /** To a client, an object that comes to fit its selectors is added, and one that stops fitting is deleted. */
  #eventFor({ revision, previous, object, isRemoval }: Change): string {
    const wasSelected = previous !== undefined && this.#isSelected(previous);
    if (!isRemoval && this.#isSelected(object)) return this.#event(wasSelected ? "MODIFIED" : "ADDED", object);
    return wasSelected ? this.#event("DELETED", atRevision(previous, revision)) : "";
  }

  #event(type: string, object: KubeObject): string {
    return lineOf(type, this.#presenter.one(object));
  }

  #bookmark(annotations?: Record<string, string>): string {
    return lineOf("BOOKMARK", this.#presenter.bookmark({ resourceVersion: String(this.#revision), annotations }));
  }

  #fail(error: ApiError): void {
    this.#stream.end(lineOf("ERROR", statusOf(error)));
  }
}

export function watch(call: Call): undefined {
  new Watch(call);
}
