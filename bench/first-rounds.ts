// Starts the probed pods in a process that has run nothing else, as a test file does, and prints the milliseconds.
import { startPods } from "./small";

const ROUNDS = 31;

const times = Array.from({ length: ROUNDS }, () => {
  const began = performance.now();
  startPods();
  return performance.now() - began;
});
console.log(JSON.stringify({ first: times[0], median: times.toSorted((a, b) => a - b)[ROUNDS >> 1] }));
