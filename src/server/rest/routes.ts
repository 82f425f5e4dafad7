import { methodNotAllowed } from "../http/status";
import { answerReview } from "../reviews";
import { watch } from "../watch/watch";
import type { Call, Handler, Reply } from "./call";
import { deleteCollection, deleteObject } from "./delete";
import { readLog } from "./log";
import { patch } from "./patch";
import { bindPod, evictPod, finalizeNamespace } from "./actions";
import { get, list } from "./read";
import { getScale, patchScale, updateScale } from "./scale";
import type { Verb } from "./target";
import { create, update } from "./write";

type Handlers = Partial<Record<Verb, Handler>>;

const OF_OBJECTS: Handlers = {
  get,
  list,
  watch,
  create,
  update,
  patch,
  delete: deleteObject,
  deletecollection: deleteCollection,
};

const OF_SUBRESOURCES: Readonly<Record<string, Handlers>> = {
  status: { get, update, patch },
  resize: { get, update, patch },
  scale: { get: getScale, update: updateScale, patch: patchScale },
  log: { get: readLog },
  eviction: { create: evictPod },
  binding: { create: bindPod },
  finalize: { update: finalizeNamespace },
};

export function route(call: Call): Reply | undefined {
  const review = answerReview(call);
  if (review) return review;
  const { verb, name, subresource } = call;
  const handlers = subresource ? OF_SUBRESOURCES[subresource] : OF_OBJECTS;
  const handler = handlers?.[verb];
  if (!handler || (verb === "create" && name && !subresource)) throw methodNotAllowed();
  return handler(call);
}
