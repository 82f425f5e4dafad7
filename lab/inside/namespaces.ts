const PREFIX = "lab-play-";

/** A play's namespaces. Plays share a cluster, so each has its own names for "default" and for any other. */
export class Namespaces {
  private readonly own: string;

  /** @param usual Of the objects and steps that name none. */
  constructor(
    play: number,
    private readonly usual: string,
  ) {
    this.own = `${PREFIX}${String(play).padStart(4, "0")}`;
  }

  /** The cluster's name for one that the scenario names. */
  real(name = this.usual): string {
    return name === "default" ? this.own : `${this.own}-${name}`;
  }

  /** The same for a class or a volume, unless it is one that every cluster has. */
  realClusterScoped(name: string): string {
    return name.startsWith("system-") ? name : `${this.own}-${name}`;
  }

  has(realName = ""): boolean {
    return realName.startsWith(this.own);
  }

  inScenarioNames(text: string): string {
    return text.replaceAll(`${this.own}-`, "").replaceAll(this.own, "default");
  }
}
