/** Each folder of src/ imports only from those before it. docs/architecture.md says what each is for. */
const LAYERS = [
  "core",
  "util",
  "privacy",
  "io",
  "agents",
  "sessions",
  "figures",
  "detectors",
  "facts",
  "prices",
  "runbooks",
  "install",
  "diagnosis",
  "terminal",
  "commands",
  "mcp",
  "cli",
  "serf-doctor",
];

/** The folders of one kind of feature are reached through their registry, and share code only through `kit`. */
const featureRules = (kind) => [
  {
    name: `${kind}-stay-in-their-folder`,
    severity: "error",
    from: { path: "^src/", pathNot: `^src/(${kind}|commands)/` },
    to: { path: `^src/${kind}/[^/]+/`, pathNot: `^src/${kind}/kit/` },
  },
  {
    name: `${kind}-do-not-know-each-other`,
    severity: "error",
    from: { path: `^src/${kind}/([^/]+)/` },
    to: { path: `^src/${kind}/[^/]+/`, pathNot: `^src/${kind}/($1|kit)/` },
  },
];

module.exports = {
  forbidden: [
    ...LAYERS.map((folder, index) => ({
      name: `${folder}-imports`,
      severity: "error",
      from: { path: `^src/${folder}/` },
      to: { path: "^src/", pathNot: `^src/(${LAYERS.slice(0, index + 1).join("|")})/` },
    })),
    ...featureRules("agents"),
    ...featureRules("detectors"),
    {
      name: "commands-know-no-agent",
      severity: "error",
      from: { path: "^src/commands/" },
      to: { path: "^src/agents/[^/]+/" },
    },
    { name: "no-cycles", severity: "error", from: {}, to: { circular: true } },
    { name: "no-network", severity: "error", from: {}, to: { path: "^(node:)?(net|tls|dgram|dns|http|https|http2)$" } },
  ],
  // Imports of types alone are erased, so they are free.
  options: { doNotFollow: { path: "node_modules" }, exclude: "\\.test\\.js$", tsConfig: { fileName: "tsconfig.json" } },
};
