import { getOrCreate } from "../objects/plain";

/** A member, and its place in the order of joining. */
export interface Seat<Member> {
  readonly member: Member;
  readonly turn: number;
}

/** The topics that concern one member. They can change, and it keeps its turn. */
export interface Subscription<Topic = string> {
  add(topic: Topic): void;
  delete(topic: Topic): void;
  /** Deletes them all. */
  readonly clear: () => void;
}

/** Those whom something concerns, such as the watchers of a write, found without a look at the others. */
export class Audience<Member, Topic = string> {
  /** Those whom everything concerns. Replaced and never changed, so that one can leave while it is being told. */
  general: readonly Seat<Member>[] = [];
  #byTopic: Map<Topic, Set<Seat<Member>>> | undefined;
  #joined = 0;

  /** For every topic. Returns the function by which it leaves. */
  add(member: Member): () => void {
    const seat = { member, turn: this.#joined++ };
    this.general = [...this.general, seat];
    return () => void (this.general = this.general.filter((other) => other !== seat));
  }

  subscribe(member: Member, ...initial: Topic[]): Subscription<Topic> {
    const seat = { member, turn: this.#joined++ };
    const byTopic = (this.#byTopic ??= new Map<Topic, Set<Seat<Member>>>());
    const topics = new Set<Topic>();
    const add = (topic: Topic): void => {
      topics.add(topic);
      getOrCreate(byTopic, topic, () => new Set()).add(seat);
    };
    const remove = (topic: Topic): void => {
      topics.delete(topic);
      const seats = byTopic.get(topic);
      if (seats?.delete(seat) && seats.size === 0) byTopic.delete(topic);
    };
    initial.forEach(add);
    return { add, delete: remove, clear: () => topics.forEach(remove) };
  }

  get hasTopics(): boolean {
    return Boolean(this.#byTopic?.size);
  }

  count(topic: Topic): number {
    return this.#byTopic?.get(topic)?.size ?? 0;
  }

  /** The general members and those of any of the topics, each once, in the order in which they joined. */
  of(topics: readonly Topic[]): readonly Seat<Member>[] {
    let found: Set<Seat<Member>> | undefined;
    for (const topic of topics) this.#byTopic?.get(topic)?.forEach((seat) => (found ??= new Set()).add(seat));
    return found ? [...this.general, ...found].sort((a, b) => a.turn - b.turn) : this.general;
  }
}
