import { expect, test } from "vitest";
import { Audience } from "../../src/apiserver/audience";

const membersOf = (audience, ...topics) => audience.of(topics).map(({ member }) => member);

test("gives each member once and in the order of joining, whenever it took up the topic", () => {
  const audience = new Audience();
  const first = audience.subscribe("first");
  audience.add("general");
  audience.subscribe("last", "a", "b");
  first.add("b");
  expect(membersOf(audience, "a", "b")).toEqual(["first", "general", "last"]);
  expect(membersOf(audience, "a")).toEqual(["general", "last"]);
  expect(membersOf(audience, "c")).toEqual(["general"]);
});

test("forgets a topic that all have left", () => {
  const audience = new Audience();
  const subscription = audience.subscribe("only", "a", "b");
  subscription.delete("a");
  expect([membersOf(audience, "a"), membersOf(audience, "b")]).toEqual([[], ["only"]]);
  subscription.clear();
  expect(audience.hasTopics).toBe(false);
});
