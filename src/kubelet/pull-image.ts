import { Signal, type Coroutine } from "../clock/coroutine";
import { formatGoDuration } from "../clock/duration";
import type { Container } from "../objects/types";
import type { RunBehavior } from "../process/behavior";
import { doubled, remembered, STANDARD_BACK_OFF } from "./back-off";
import type { KubeletContext } from "./context";
import type { Waiting } from "./start-history";
import type { SyncContext } from "./sync-context";

/** Makes sure that the container's image is on the node. Returns why it is not, if it is not. */
export function* ensureImage(context: SyncContext, container: Container): Coroutine<Waiting | undefined> {
  const { kubelet, sandbox, starts } = context;
  const { client, clock, host, rules } = kubelet;
  const { pod } = sandbox;
  const { name, image, imagePullPolicy } = container;
  const { imagePull } = sandbox.nextBehavior(container);
  const fail = (reason: string, message: string): Waiting => {
    client.recordEvent(pod, "Warning", "Failed", `Error: ${reason}`, name);
    return { reason, message };
  };

  const fault = host.services.imageNames.of(image).fault;
  if (fault) {
    const message = `Failed to apply default image tag ${JSON.stringify(image)}: couldn't parse image name ${JSON.stringify(image)}: ${fault}`;
    client.recordEvent(pod, "Warning", "InspectFailed", message, name);
    return fail("InvalidImageName", message);
  }

  const isPresent = !imagePull || host.pulledImages.has(image);
  if (isPresent && imagePullPolicy !== "Always") {
    const access = rules.pulledEventNamesAccess ? " and can be accessed by the pod" : "";
    client.recordEvent(pod, "Normal", "Pulled", `Container image "${image}" already present on machine${access}`, name);
    return undefined;
  }
  if (imagePullPolicy === "Never") {
    const message = `Container image "${image}" is not present with pull policy of Never`;
    client.recordEvent(pod, "Warning", "ErrImageNeverPull", message, name);
    return fail("ErrImageNeverPull", message);
  }

  const earlier = starts.of(name).pullBackOff;
  const backOff = earlier?.image === image ? remembered(earlier, clock.now) : undefined;
  if (backOff && clock.now < backOff.updatedAt + backOff.delay) {
    const message = `Back-off pulling image "${image}"`;
    client.recordEvent(pod, "Normal", "BackOff", message, name);
    const why = rules.pullBackOffCarriesError ? `: ErrImagePull: ${earlier?.error}` : "";
    return fail("ImagePullBackOff", message + why);
  }

  client.recordEvent(pod, "Normal", "Pulling", `Pulling image "${image}"`, name);
  const asked = clock.now;
  const took = yield* pull(kubelet, image, imagePull);
  if (imagePull?.fails) {
    const error = `failed to pull and unpack image "${image}": failed to resolve reference "${image}": not found`;
    starts.update(name, { pullBackOff: { ...doubled(backOff, STANDARD_BACK_OFF, clock.now), image, error } });
    client.recordEvent(pod, "Warning", "Failed", `Failed to pull image "${image}": ${error}`, name);
    return fail("ErrImagePull", error);
  }
  const times = `in ${formatGoDuration(took)} (${formatGoDuration(clock.now - asked)} including waiting)`;
  client.recordEvent(pod, "Normal", "Pulled", `Successfully pulled image "${image}" ${times}`, name);
  return undefined;
}

/** Returns how long the pull took, without the wait for its turn. */
function* pull(kubelet: KubeletContext, image: string, imagePull: RunBehavior<number>["imagePull"]): Coroutine<number> {
  const { config, host, lastPull } = kubelet;
  const done = new Signal();
  if (config.serializeImagePulls) {
    kubelet.lastPull = done;
    if (lastPull) yield lastPull;
  }
  const takes = host.pulledImages.has(image) ? 0 : (imagePull?.takes ?? 0);
  yield takes;
  if (imagePull && !imagePull.fails) host.pulledImages.add(image);
  done.fire();
  return takes;
}
