/** Why a kubelet does not admit a pod, as the pod's status will say. */
export interface Rejection {
  readonly reason: string;
  readonly message: string;
}
