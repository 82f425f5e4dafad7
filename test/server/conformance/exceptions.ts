// The requests whose answers are not held to the recording word for word, by topic and name.

const because = (reason: string, names: string[]) => Object.fromEntries(names.map((name) => [name, reason]));

/** The words of these refusals are not compared, nor how often a cause is repeated. All the rest is. */
export const LOOSE: Record<string, string> = {
  ...because("the wording of Go's JSON, YAML or base64 decoder", [
    "protocol: an empty body",
    "protocol: JSON that stops short",
    "protocol: YAML that claims to be JSON",
    "protocol: a list for an object",
    "protocol: text for metadata",
    "creating: a number among the data",
    "creating: a Secret that is not base64",
    "creating: replicas as text",
    "paging: a bad token",
    "patching: merge of a wrong type",
    "patching: merge that is a list",
    "patching: merge that is not JSON",
    "patching: JSON that is no list",
    "patching: strategic that is a list",
    "applying: broken YAML",
    "deleting: options that are not JSON",
    "customResources: no kind",
  ]),
  ...because("the wording of the parser of selectors, with the tokens that it expected", [
    'listing: labels "app in web"',
    'listing: labels "app=(web"',
    'listing: labels "=web"',
    'listing: labels "app=web,"',
    'listing: labels "app=no spaces"',
    'listing: labels "size>big"',
    'listing: labels "-app=web"',
    'listing: labels "app=-web"',
  ]),
  ...because("it names Go's types, a source file or a key of etcd", [
    "creating: another kind",
    "creating: an unknown kind",
    "creating: another apiVersion",
    "replacing: another uid",
    "representations: a list as one object's metadata",
    "representations: an object as a list's metadata",
    "subresources: a Deployment for a scale",
  ]),
  ...because("it has a dump or a diff of Go's values", [
    "fieldValidation: a strategic patch, Strict",
    "replacing: a Pod's restartPolicy",
    "patching: strategic with no merge key",
    "patching: strategic with an unknown directive",
    "runningPods: resize without the subresource",
    "workloads: a Job's image",
    "otherKinds: a budget with both bounds",
  ]),
  ...because("an update is checked more than once, and each time adds the same cause", [
    "replacing: a bad label",
    "replacing: a deletionTimestamp",
    "patching: merge with another uid",
    "applying: a bad label",
    "deleting: no new finalizer",
    "otherKinds: a taint with no effect",
  ]),
  ...because("it lists protobuf, which is not served", [
    "protocol: plain text",
    "protocol: a form",
    "representations: Accept HTML",
    "representations: Accept an unknown conversion",
  ]),
};

/** The simulation answers these wrongly. The test fails if one comes right, so that it leaves the list. */
export const DISAGREEMENTS: Record<string, string> = {
  "otherKinds: a replace keeps the address":
    "only managedFields change, as the client gives up the node port, so there is no new resource version here",
};
