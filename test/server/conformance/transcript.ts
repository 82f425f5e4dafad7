import type { Target } from "./client";
import { Session, type Answers } from "./session";
import { applying } from "./topics/applying";
import { creating } from "./topics/creating";
import { customResources } from "./topics/custom-resources";
import { deleting } from "./topics/deleting";
import { discovery } from "./topics/discovery";
import { events } from "./topics/events";
import { fieldValidation } from "./topics/field-validation";
import { listing } from "./topics/listing";
import { namespaces, quota } from "./topics/namespaces";
import { otherKinds } from "./topics/other-kinds";
import { paging } from "./topics/paging";
import { patching } from "./topics/patching";
import { podLife } from "./topics/pod-life";
import { podUpdates } from "./topics/pod-updates";
import { protocol } from "./topics/protocol";
import { replacing } from "./topics/replacing";
import { representations } from "./topics/representations";
import { runningPods } from "./topics/running-pods";
import { subresources } from "./topics/subresources";
import { watching } from "./topics/watching";
import { workloads } from "./topics/workloads";

export type Topic = (api: Session) => Promise<void>;

/** Each keeps to its own namespace, so they can share a cluster or each have one. */
export const TOPICS: Record<string, Topic> = {
  discovery,
  protocol,
  creating,
  fieldValidation,
  listing,
  paging,
  replacing,
  patching,
  applying,
  deleting,
  representations,
  subresources,
  podLife,
  runningPods,
  namespaces,
  quota,
  events,
  customResources,
  watching,
  workloads,
  podUpdates,
  otherKinds,
};

/** By topic. */
export type Transcript = Record<string, Answers>;

export async function transcribe(target: Target): Promise<Transcript> {
  const transcript: Transcript = {};
  for (const [name, topic] of Object.entries(TOPICS)) {
    const session = new Session(target);
    await topic(session);
    transcript[name] = session.answers;
  }
  return transcript;
}
