import type { Body } from "../client";
import { container, enter, isDeleted, isReady, metadataOnly, pod } from "../objects";
import type { Session } from "../session";

interface ContainerStatus {
  ready: boolean;
  state: Record<string, { reason?: string; exitCode?: number }>;
}

/** What code that waits for a pod looks at. */
const progress = {
  part: ({ metadata, spec, status }: Body) => ({
    node: spec.nodeName,
    grace: metadata.deletionGracePeriodSeconds,
    phase: status.phase,
    ip: status.podIP,
    conditions: status.conditions?.map(({ type, status }) => `${type}=${status}`).join(" "),
    containers: (status.containerStatuses as ContainerStatus[] | undefined)?.map(({ ready, state }) => {
      const [[name, { reason, exitCode }]] = Object.entries(state) as [[string, ContainerStatus["state"][string]]];
      return { ready, state: name, reason, exitCode };
    }),
  }),
};

export async function podLife(api: Session): Promise<void> {
  const at = await enter(api, "life");
  const pods = at("pods");

  const life = await api.watch("from creation to removal", `${pods}?watch=true`, progress);
  const running = await api.watch(
    "while it is Running",
    `${pods}?watch=true&fieldSelector=status.phase%3DRunning`,
    progress,
  );
  const events = await api.watch("its Events", `${at("events")}?watch=true`, {
    part: ({ type, reason, message, involvedObject, source, count }) => ({
      type,
      reason,
      message,
      involvedObject,
      source,
      count,
    }),
  });
  const stopsSlowly = container({ lifecycle: { preStop: { sleep: { seconds: 2 } } } });
  await api.prepare("POST", pods, pod("web", { containers: [stopsSlowly] }));
  await api.waitFor(`${pods}/web`, isReady);
  await api.get("when it is ready", `${pods}/web`);
  await api.delete("delete", `${pods}/web`, undefined, metadataOnly);
  await life.until(isDeleted);
  await running.until(isDeleted);
  await events.until(({ object }) => object.reason === "Killing");
  await api.waitUntilGone(`${pods}/web`);

  const failure = await api.watch("a run that fails", `${pods}?watch=true`, progress);
  const failing = container({ command: ["sh", "-c", "sleep 3; exit 3"] });
  await api.prepare("POST", pods, pod("task", { restartPolicy: "Never", containers: [failing] }));
  await failure.until(({ object }) => object.status.phase === "Failed");
  await api.delete("a Pod that has ended goes at once", `${pods}/task`, undefined, metadataOnly);
}
