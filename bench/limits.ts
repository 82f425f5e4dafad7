// Goes past the limit that its argument names, and prints how long the refusal took.
import { throws } from "node:assert";
import { LimitError, Simulation } from "kubelet-sim";
import { deployment, pod } from "./manifests";

const HEAD = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: big}\n";
const times = (count: number, line: (index: number) => string) =>
  Array.from({ length: count }, (_, i) => line(i)).join("\n");
const applying = (input: string | object) => () => new Simulation().apply(input);

/** Each prepares its input, and returns the call that is refused. */
export const EXCESSES: Record<string, () => () => unknown> = {
  "input size": () => applying(HEAD.padEnd(2 ** 25 + 1, "#")),
  nesting: () => applying(`${HEAD}data: ${"[".repeat(100_000)}${"]".repeat(100_000)}`),
  aliases: () => applying(`${HEAD}a: &a 1\nb:\n${times(20_000, () => "- *a")}`),
  "alias expansion": () =>
    applying(`${HEAD}a0: &a0 [1]\n${times(9, (i) => `a${i + 1}: &a${i + 1} [${Array(10).fill(`*a${i}`)}]`)}`),
  nodes: () => () => new Simulation({ nodes: 1e9 }),
  replicas: () => applying(deployment("web", 1e9)),
  "live objects": () => () => {
    const sim = new Simulation({ trace: "off" });
    for (let index = 0; ; index++)
      sim.apply({ apiVersion: "v1", kind: "ConfigMap", metadata: { name: `map-${index}` } });
  },
  "a listener that loops": () => () => {
    const sim = new Simulation();
    let turn = 0;
    sim.on("object.modified", () => sim.patch("pod/web", { metadata: { labels: { turn: `${turn++}` } } }));
    sim.apply(pod("web"));
    sim.advance("1m");
  },
};

const excess = EXCESSES[process.argv[2] ?? ""];
if (excess) {
  const call = excess();
  const began = performance.now();
  throws(call, LimitError);
  console.log(JSON.stringify({ milliseconds: performance.now() - began }));
}
