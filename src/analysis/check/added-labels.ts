const ADDED_LABEL =
  /^(statefulset\.kubernetes\.io\/pod-name|apps\.kubernetes\.io\/pod-index|(batch\.kubernetes\.io\/)?job-name|(pod-template|controller-revision)-hash)$/;

/** A controller adds such a label to its pods, with a value that no template shows. */
export function isAddedLabel(key: string): boolean {
  return ADDED_LABEL.test(key);
}
