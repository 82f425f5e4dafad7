/**
 * What an object's name adds to the random numbers that are drawn for it. With it, one object does not change another's
 * run. Without it, a new name or image tag does not change the object's own, which matters to whoever compares two runs.
 */
export class Salt {
  usesNames = true;

  of(name: string): string {
    return this.usesNames ? name : "";
  }
}
