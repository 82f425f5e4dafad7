import type { ApiServer } from "../../apiserver/api-server";
import { ApiError } from "../../errors";
import { copyData } from "../../objects/plain";
import type { ObjectMeta, RawObject } from "../../objects/types";

/** Returns the server's refusal, if any. Not every release checks a template, so its claim is checked as a client's is. */
export function createClaim(api: ApiServer, metadata: Partial<ObjectMeta>, spec: unknown): ApiError | undefined {
  const object = copyData({ apiVersion: "v1", kind: "PersistentVolumeClaim", metadata, spec }) as RawObject;
  try {
    api.write("create", api.review({ verb: "create", object }));
    return undefined;
  } catch (error) {
    if (error instanceof ApiError) return error;
    throw error;
  }
}
