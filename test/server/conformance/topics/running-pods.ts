import type { Body } from "../client";
import { container, enter, idlePod, isReady, NEW_IMAGE, NO_SUCH_UID, object, pod } from "../objects";
import type { Session } from "../session";

export const TALKER = { command: ["sh", "-c", "echo one; echo two; echo three; sleep 1000"] };

async function logs(api: Session, pods: string): Promise<void> {
  await api.prepare("POST", pods, pod("talker", { containers: [container(TALKER)], terminationGracePeriodSeconds: 1 }));
  await api.prepare("POST", pods, pod("pair", { containers: [container(), container({ name: "side" })] }));
  await api.prepare("POST", pods, idlePod("idle"));
  await api.waitFor(`${pods}/pair`, isReady);
  const log = `${pods}/talker/log`;
  await api.waitFor(`${pods}/talker`, isReady);
  await api.waitFor(log, (text) => `${text}`.includes("three"));

  await api.get("a log", log);
  await api.get("its last lines", `${log}?tailLines=2`);
  await api.get("no lines", `${log}?tailLines=0`);
  await api.get("its first bytes", `${log}?limitBytes=5`);
  await api.get("with times", `${log}?timestamps=true`);
  await api.get("its last hour", `${log}?sinceSeconds=3600`);
  await api.get("negative lines", `${log}?tailLines=-1`);
  await api.get("two starts", `${log}?sinceSeconds=1&sinceTime=2020-01-01T00:00:00Z`);
  await api.get("no previous run", `${log}?previous=true`);
  await api.get("an unknown container", `${log}?container=other`);
  await api.get("no container named, of two", `${pods}/pair/log`);
  await api.get("a silent container", `${pods}/pair/log?container=side`);
  await api.get("the log of a Pod with no node", `${pods}/idle/log`);
  await api.get("the log of a missing Pod", `${pods}/z/log`);
}

async function resizes(api: Session, pods: string): Promise<void> {
  const sized = (cpu: string) => ({ resources: { requests: { cpu }, limits: { cpu: "500m" } } });
  const change = (fields: object) => ({ spec: { containers: [{ name: "app", ...fields }] } });
  const containers = { part: ({ metadata, spec }: Body) => [metadata.generation, spec.containers] };
  await api.prepare("POST", pods, pod("sized", { containers: [container(sized("100m"))] }));
  await api.waitFor(`${pods}/sized`, isReady);

  const resize = `${pods}/sized/resize`;
  await api.get("read a size", resize, containers);
  await api.patch("resize above the limit", "strategic", resize, change(sized("600m")));
  await api.patch("resize to another class", "strategic", `${pods}/talker/resize`, change(sized("100m")));
  await api.patch("resize without the subresource", "strategic", `${pods}/sized`, change(sized("200m")));
  await api.patch(
    "resize, which ignores the image",
    "strategic",
    resize,
    change({ ...sized("200m"), image: NEW_IMAGE }),
    containers,
  );
}

async function evictions(api: Session, pods: string, budgets: string): Promise<void> {
  const evict = (title: string, name: string, fields?: object, search = "") =>
    api.post(title, `${pods}/${name}/eviction${search}`, object("policy/v1", "Eviction", name, fields));
  const budget = (name: string) =>
    object("policy/v1", "PodDisruptionBudget", name, {
      spec: { minAvailable: 1, selector: { matchLabels: { app: "kept" } } },
    });
  await api.prepare("POST", pods, pod("kept", {}, { labels: { app: "kept" } }));
  await api.waitFor(`${pods}/kept`, isReady);
  await api.prepare("POST", budgets, budget("one"));
  await api.waitFor(`${budgets}/one`, ({ status }) => status?.currentHealthy === 1);

  await api.get("a budget", `${budgets}/one`);
  await evict("evict against a budget", "kept");
  await api.prepare("POST", budgets, budget("two"));
  await evict("evict against two budgets", "kept");
  await evict("evict a missing Pod", "z");
  await api.post("evict under another name", `${pods}/pair/eviction`, object("policy/v1", "Eviction", "kept"));
  await evict("evict, dry run", "pair", {}, "?dryRun=All");
  await api.get("a dry run evicts nothing", `${pods}/pair`, { part: ({ metadata }) => metadata });
  await evict("evict another uid", "idle", { deleteOptions: { preconditions: { uid: NO_SUCH_UID } } });
  await evict("evict", "talker", { deleteOptions: { gracePeriodSeconds: 20 } });
  await api.get("the evicted Pod", `${pods}/talker`, {
    part: ({ metadata, status }) => [metadata, status.conditions?.find(({ type }) => type === "DisruptionTarget")],
  });
}

export async function runningPods(api: Session): Promise<void> {
  const at = await enter(api, "running");
  await logs(api, at("pods"));
  await resizes(api, at("pods"));
  await evictions(api, at("pods"), at("poddisruptionbudgets", "policy/v1"));
}
