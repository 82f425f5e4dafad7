export default {
  forbidden: [
    {
      name: "no-circular",
      comment: "Each file can be read knowing only the files that it imports. Imports of types count too.",
      severity: "error",
      from: { path: "^src/(kubelet|host)/" },
      to: { circular: true },
    },
    {
      name: "kubelet-has-a-client",
      comment: "A kubelet reaches the API only through its client, so that a partition cuts everything.",
      severity: "error",
      from: { path: "^src/kubelet/", pathNot: "^src/kubelet/client\\.ts$" },
      to: { path: "^src/apiserver/" },
    },
    {
      name: "store-is-private",
      comment: "Every write goes through the API server.",
      severity: "error",
      from: { pathNot: "^src/apiserver/" },
      to: { path: "^src/apiserver/store\\.ts$" },
    },
  ],
  options: { tsPreCompilationDeps: true, includeOnly: "^src/" },
};
