// Fills omp's stores through omp's own modules: `bun write_omp_stores.ts SRC MODEL_URL`, in the project.
// These are the stores that only omp's terminal interface or a timer would write.
const [source, baseUrl] = process.argv.slice(2);
// One import graph: once loaded, omp redirects later imports of its own packages to shims for extensions.
const modules = [
  "sharpshooter/consolidate",
  "sharpshooter/queue",
  "modes/controllers/omfg-rule",
  "config/settings",
  "autoresearch/storage",
  "../../pi-catalog/src/build",
];
const entry = `${process.env.TMPDIR}/omp.ts`;
await Bun.write(entry, modules.map((path) => `export * from "${source}/${path}.ts";`).join("\n"));
const omp = await import(entry);
const cwd = process.cwd();
const agentDir = `${process.env.HOME}/.omp/agent`;

const { fileContent } = omp.parseGeneratedRule(
  JSON.stringify({
    name: "ts-no-any",
    description: "Never use `any` in TypeScript",
    condition: [": any\\b", "as any"],
    scope: ["tool:edit(*.ts)", "tool:write(*.ts)"],
    body: "Use `unknown` or a domain type in place of `any`.",
  }),
);
await Bun.write(`${cwd}/.omp/rules/ts-no-any.md`, fileContent);

const decide = (folder: string, statement: string) =>
  omp.appendSharpshooterDelta(agentDir, folder, {
    v: 1,
    kind: "correction",
    statement,
    rationale: "Floats lose cents.",
    source: "explicit_user",
    evidence: "the user's own words",
    friction: { corrective: true, regression: false, subtle: false },
    sessionId: "one",
    ts: Date.now(),
  });
await decide(cwd, "Checkout has one page.");
const model = omp.buildModel({
  id: "gpt-scripted",
  name: "Scripted",
  provider: "mock",
  api: "openai-completions",
  baseUrl,
  reasoning: false,
  input: ["text"],
  cost: { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 },
  contextWindow: 200_000,
  maxTokens: 8192,
});
const merged = await omp.runSharpshooterConsolidation({
  agentDir,
  cwd,
  settings: omp.Settings.isolated({ "sharpshooter.model": "mock/gpt-scripted" }),
  modelRegistry: { getAll: () => [model], getAvailable: () => [model], resolver: () => "dummy" },
  sessionId: "one",
  force: true,
});
if (!merged.ran) throw new Error(JSON.stringify(merged));
await decide(`${cwd}/src`, "Prices are whole cents.");
await decide("/elsewhere/shop", "Another project with the same name.");

const storage = await omp.openAutoresearchStorage(cwd);
const { id } = storage.openSession({
  name: "faster-cart",
  goal: null,
  primaryMetric: "ms",
  metricUnit: "ms",
  direction: "lower",
  preferredCommand: null,
  branch: "main",
  baselineCommit: null,
  maxIterations: null,
  scopePaths: [],
  offLimits: [],
  constraints: [],
  secondaryMetrics: [],
});
storage.updateSession(id, { notes: "## Learned\n- Warm the cache before timing.\n\n## Ideas\n- Try a worker pool.\n" });
omp.closeAllAutoresearchStorages();
process.exit(0);
