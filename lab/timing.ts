// All in milliseconds.

/** A new cluster idles this long, for probes get a random first delay while the kubelet is younger than their period. */
export const SHORTEST_UPTIME = 26_500;

/** Of the short timers whose phase decides an outcome: that of the controller which binds claims. */
export const LONGEST_TIMER = 15_000;

/** A play during which the API server and the kubelet took longer to answer is discarded. */
export const SLOWEST_ROUND_TRIP = 600;

/** Between the starts of plays that share a cluster. It is off whole seconds, so that the timers' phases vary. */
export const STAGGER = 3730;
