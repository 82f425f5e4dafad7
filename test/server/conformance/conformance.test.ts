// Holds the simulation to a real API server's answers. `npm run record:api` records them.
import { beforeAll, describe, expect, test } from "vitest";
import { DISAGREEMENTS, LOOSE } from "./exceptions";
import { readRecording } from "./recording";
import type { Answer, Answers } from "./session";
import { askSimulation } from "./simulated";
import { TOPICS } from "./transcript";

const { kubernetesVersion, topics } = readRecording();

function withoutWording(answer: Answer) {
  const status = answer.body as { details?: { causes?: { reason: string; field: string }[] } };
  const causes = new Set(status.details?.causes?.map(({ reason, field }) => `${reason} ${field}`));
  return { ...answer, body: { ...status, message: undefined, details: { ...status.details, causes } } };
}

test("the recording has every topic, and every exception", () => {
  expect(Object.keys(topics)).toEqual(Object.keys(TOPICS));
  const recorded = Object.entries(topics).flatMap(([topic, answers]) =>
    Object.keys(answers).map((name) => `${topic}: ${name}`),
  );
  expect(Object.keys({ ...LOOSE, ...DISAGREEMENTS }).filter((name) => !recorded.includes(name))).toEqual([]);
});

describe.each(Object.entries(topics))("%s", (topic, recorded) => {
  let simulated: Answers;
  beforeAll(async () => {
    simulated = await askSimulation(TOPICS[topic]!, kubernetesVersion);
  }, 120_000);

  test("sends the requests that were recorded", () => {
    expect(Object.keys(simulated)).toEqual(Object.keys(recorded));
  });

  for (const [name, real] of Object.entries(recorded)) {
    const id = `${topic}: ${name}`;
    if (id in DISAGREEMENTS) {
      test(`${name} is known to differ`, () => expect(simulated[name]).not.toEqual(real));
    } else if (id in LOOSE) {
      test(`${name}, but for the wording`, () => {
        expect(real.code).toBeGreaterThanOrEqual(400);
        expect(withoutWording(simulated[name]!)).toEqual(withoutWording(real));
        expect(simulated[name], "it agrees in full, so take it off the list").not.toEqual(real);
      });
    } else {
      test(name, () => expect(simulated[name]).toEqual(real));
    }
  }
});
