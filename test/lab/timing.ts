// All in milliseconds.

/** A new cluster idles this long, for probes get a random first delay while the kubelet is younger than their period. */
export const SHORTEST_UPTIME = 26_500;

/** A play during which the API server and the kubelet took longer to answer is discarded. */
export const SLOWEST_ROUND_TRIP = 600;

/**
 * The time between the starts of plays that share a cluster. It is off whole seconds, so that the phases of the
 * kubelet's timers vary. Before 1.27 a kubelet may make only 5 requests a second, which a busier node would use up.
 */
export const staggerFor = (minor: number): number => (minor < 27 ? 6300 : 3730);
