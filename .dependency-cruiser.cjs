/** Each folder of src/ imports only from those before it. docs/architecture.md says what each is for. */
const LAYERS = [
  "core",
  "util",
  "privacy",
  "io",
  "agents",
  "sessions",
  "work",
  "story",
  "locks",
  "figures",
  "detectors",
  "facts",
  "prices",
  "spend",
  "runbooks",
  "install",
  "remedies",
  "opinions",
  "diagnosis",
  "review",
  "terminal",
  "commands",

  "cli",
  "serf-doctor",
];

/** The folders of one kind of feature are reached through their registry, and share code only through `kit`. */
const featureRules = (kind, alsoFrom = kind) => [
  {
    name: `${kind}-stay-in-their-folder`,
    severity: "error",
    from: { path: "^src/", pathNot: `^src/(${kind}|${alsoFrom})[/.]` },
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
      from: { path: `^src/${folder}/`, pathNot: "^src/cli/bin/" },
      to: { path: "^src/", pathNot: `^src/(${LAYERS.slice(0, index + 1).join("|")})/` },
    })),
    ...featureRules("agents"),
    ...featureRules("detectors"),
    {
      name: "commands-import-no-detector",
      severity: "error",
      from: { path: "^src/commands/" },
      to: { path: "^src/detectors/" },
    },
    // The library and the Go tools' stand-ins are doors onto single commands.
    ...featureRules("commands", "serf-doctor|index"),
    { name: "no-cycles", severity: "error", from: {}, to: { circular: true } },
    { name: "no-network", severity: "error", from: {}, to: { path: "^(node:)?(net|tls|dgram|dns|http|https|http2)$" } },
  ],

  options: {
    doNotFollow: { path: "node_modules" },
    exclude: "\\.test\\.js$",
    tsPreCompilationDeps: true,
    tsConfig: { fileName: "tsconfig.json" },
  },
};
