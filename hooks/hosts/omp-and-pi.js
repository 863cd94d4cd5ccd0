// rematch adapter for omp and pi. `rematch init` overwrites this file and `rematch uninstall` removes it.
// It translates the host's events for `rematch hook`. Whatever fails here, the agent goes on.
import { execFile, spawn } from "node:child_process";
import { readFile } from "node:fs/promises";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";

const COMMAND = ["rematch"];
const START_TIMEOUT_MS = 10_000;
const TOOL_TIMEOUT_MS = 5_000;
const COMMAND_TIMEOUT_MS = 60_000;
const VERBS = ["why", "mark", "unmark", "disable", "enable"];

// By session id. omp's subagents share this module with their parent.
const sessions = new Map();

export default function rematch(pi) {
  // PI_CODING_AGENT_DIR can give both programs one folder, so the file cannot be told which one it serves.
  const host = "arktype" in pi || "pi" in pi ? "omp" : "pi";
  let bridging = false;

  // An error thrown from a handler is shown to the user, and from `tool_call` it blocks the tool.
  const on = (event, handler) =>
    pi.on(event, async (data, ctx) => {
      try {
        return await handler(data, ctx);
      } catch {
        return undefined;
      }
    });

  // omp sends no start event on new, resume or branch, so every prompt looks at what the context holds.
  on("before_agent_start", async ({ systemPrompt }, ctx) => {
    const isNew = !sessions.has(ctx.sessionManager.getSessionId());
    const session = sessionOf(ctx);
    Object.assign(session, { failures: 0, prolonged: false });
    const context = contextOf(ctx.sessionManager.getBranch());
    if (context.entries.some(isInjection)) {
      if (isNew && !session.parent) await tell(host, payload("SessionResume", session));
      return undefined;
    }
    if (session.askedAfter === context.boundary) return undefined;
    session.askedAfter = context.boundary;

    const resumed = context.entries.some((entry) => entry.message?.role === "assistant");
    const source = context.boundary && !isNew ? "compact" : resumed ? "resume" : "startup";
    const event = session.parent ? "SubagentStart" : "SessionStart";
    // Flags, trust and the kind of agent all decide which exports the host has read. Its prompt shows them.
    const seen = systemPrompt && (String(systemPrompt).match(/\[rematch exported=\S+?\]|rematch-[\w-]+/g) ?? []);
    const reply = await ask(host, { ...payload(event, session), source, model: ctx.model?.id, seen }, START_TIMEOUT_MS);
    session.guards = reply.guards === true;
    if (reply.systemMessage) ctx.ui.notify(reply.systemMessage, "info");
    const text = reply.hookSpecificOutput?.additionalContext;
    return text ? { message: customMessage(text) } : undefined;
  });

  on("session_tree", (_, ctx) => {
    const session = sessions.get(ctx.sessionManager.getSessionId());
    if (session) session.askedAfter = undefined;
  });

  // A compaction in mid-run is followed by no prompt, and a queued message could cost a model call.
  // So until the next prompt, requests carry the last recorded injection. omp copies the whole
  // conversation for each `context` handler, hence none is registered before it is needed.
  on("session_compact", () => {
    if (bridging) return;
    bridging = true;
    on("context", ({ messages }, ctx) => {
      if (messages.some(isInjection)) return undefined;
      const branch = ctx.sessionManager.getBranch();
      const last = branch.findLast(isInjection);
      if (!last || sessionOf(ctx).askedAfter === contextOf(branch).boundary) return undefined;
      const again = { role: "custom", ...customMessage(last.content), timestamp: Date.parse(last.timestamp) };
      return { messages: [messages[0], again, ...messages.slice(1)] };
    });
  });

  on("tool_call", async ({ toolName, toolCallId, parentToolCallId, input }, ctx) => {
    const session = sessionOf(ctx);
    // The calls that a script makes come here too, and stand for it.
    session.running.delete(parentToolCallId);
    // omp's `i` is the model's note on its intent, worded anew each time.
    const call = JSON.stringify([toolName, { ...input, i: undefined }]);
    session.running.set(toolCallId, call);
    const failures = call === session.lastCall ? session.failures : 0;
    // Without patterns to match, only a repeated failure is worth a process.
    if (!session.guards && !failures) return undefined;
    const request = { ...payload("PreToolUse", session), tool_name: toolName, tool_input: input, failures };
    const reply = await ask(host, { ...request, model: ctx.model?.id }, TOOL_TIMEOUT_MS);
    const verdict = reply.hookSpecificOutput ?? {};
    if (reply.systemMessage) ctx.ui.notify(reply.systemMessage, "info");
    if (verdict.permissionDecision === "deny") {
      session.running.delete(toolCallId);
      return { block: true, reason: verdict.permissionDecisionReason };
    }
    if (verdict.additionalContext) {
      // In omp a steer would push the running command to the background.
      pi.sendMessage(warning(verdict.additionalContext), { deliverAs: host === "omp" ? "aside" : "steer" });
    }
    return undefined;
  });

  on("tool_result", ({ toolCallId, isError }, ctx) => {
    const session = sessionOf(ctx);
    const call = session.running.get(toolCallId);
    if (!session.running.delete(toolCallId)) return;
    session.failures = isError ? (call === session.lastCall ? session.failures : 0) + 1 : 0;
    session.lastCall = call;
  });

  // Why a run that the model has just finished must go on, if it must.
  const objection = async (ctx) => {
    const session = sessionOf(ctx);
    if (session.parent || !session.guards || session.stopReason !== "stop") return undefined;
    const request = { ...payload("Stop", session), model: ctx.model?.id, stop_hook_active: session.prolonged === true };
    const { reason } = await ask(host, request, TOOL_TIMEOUT_MS);
    session.prolonged = Boolean(reason);
    return reason;
  };
  // Each has its own way to go on. The old pi has none, so it is made to start another run.
  let settles = host === "omp";
  on("turn_end", ({ message, entries }, ctx) => {
    sessionOf(ctx).stopReason = message.stopReason;
    settles ||= Boolean(entries);
  });
  on("session_stop", async (_, ctx) => {
    const reason = await objection(ctx);
    return reason && { decision: "block", reason };
  });
  on("agent_before_settle", async ({ entries }, ctx) => {
    const reason = await objection(ctx);
    return reason && { entries: [...entries, { type: "custom_message", ...warning(reason) }], continue: true };
  });
  on("agent_end", async (_, ctx) => {
    const reason = !settles && (await objection(ctx));
    if (reason) pi.sendMessage(warning(reason), { deliverAs: "followUp", triggerTurn: true });
  });

  const end = async (session) => {
    if (!session) return;
    sessions.delete(session.id);
    if (!session.parent) await tell(host, payload("SessionEnd", session));
  };
  const endPrevious = ({ previousSessionFile }) =>
    end([...sessions.values()].find((session) => session.file === previousSessionFile));
  on("session_switch", endPrevious);
  on("session_branch", endPrevious);
  on("session_shutdown", (_, ctx) => end(sessions.get(ctx.sessionManager.getSessionId())));

  pi.registerCommand("rematch", {
    description: `Find out which of this project's rules work. For this session's counts, add ${VERBS.join(", ")}`,
    handler: async (line, ctx) => {
      // One unknown word is more likely a mistyped verb than a wish for the skill.
      const [first, second] = line.trim().split(/\s+/);
      if (!first || (second && !VERBS.includes(first))) return startSkill(pi, line, ctx);
      const { text, failed } = await runCommand(line, ctx);
      ctx.ui.notify(text, failed ? "error" : "info");
    },
  });
}

function sessionOf(ctx) {
  const manager = ctx.sessionManager;
  const id = manager.getSessionId();
  if (!sessions.has(id)) {
    const isSubagent = manager.getEntries().some((entry) => entry.type === "session_init");
    const parent = isSubagent ? parentOf(manager.getSessionFile()) : undefined;
    // Guards are assumed until a start reply denies them: a resumed session gets no such reply.
    sessions.set(id, { id, parent, guards: true, running: new Map(), failures: 0 });
  }
  // omp's /move changes both.
  return Object.assign(sessions.get(id), { file: manager.getSessionFile(), cwd: ctx.cwd });
}

// A subagent's file lies in a folder named after its parent's.
function parentOf(file) {
  const mains = [...sessions.values()].filter((session) => !session.parent);
  return mains.find((main) => main.file && file?.startsWith(main.file.replace(/\.jsonl$/, ""))) ?? mains.at(-1);
}

// The entries that the model still sees, and the id of the compaction or reset that cut off the others.
function contextOf(branch) {
  const cut = branch.findLastIndex((entry) => entry.type === "compaction" || entry.type === "reset_boundary");
  if (cut < 0) return { entries: branch, boundary: null };
  const firstKept = branch.findIndex((entry) => entry.id === branch[cut].firstKeptEntryId);
  return { entries: branch.slice(firstKept < 0 ? cut : firstKept), boundary: branch[cut].id };
}

function isInjection(entry) {
  return entry.customType === "rematch" && !entry.details?.warning;
}

function customMessage(content) {
  return { customType: "rematch", content, display: false };
}

function warning(content) {
  return { ...customMessage(content), details: { warning: true } };
}

function payload(event, session) {
  const main = session.parent ?? session;
  return { hook_event_name: event, session_id: main.id, transcript_path: main.file, cwd: session.cwd, pid: process.pid };
}

// The hook's reply; an empty one when the hook says nothing, fails or is late.
function ask(host, request, timeout) {
  return new Promise((resolve) => {
    const child = start(host, { stdio: ["pipe", "pipe", "ignore"] });
    const timer = setTimeout(() => {
      child.kill("SIGKILL");
      child.stdout.destroy();
      resolve("");
    }, timeout);
    const finish = (text) => {
      clearTimeout(timer);
      resolve(text);
    };
    let stdout = "";
    child.on("error", () => finish(""));
    child.on("close", (code) => finish(code === 0 ? stdout : ""));
    child.stdout.setEncoding("utf8").on("data", (text) => (stdout += text));
    child.stdin.on("error", () => {}).end(JSON.stringify(request));
  })
    .then((text) => JSON.parse(text) ?? {})
    .catch(() => ({}));
}

// Hands the hook a request and waits for no reply, so it holds up no exit and outlives the host.
function tell(host, request) {
  return new Promise((resolve) => {
    const child = start(host, { stdio: ["pipe", "ignore", "ignore"], detached: true });
    child.on("error", resolve).unref();
    child.stdin.on("error", resolve).end(JSON.stringify(request), resolve);
  }).catch(() => {});
}

function start(host, options) {
  return spawn(COMMAND[0], [...COMMAND.slice(1), "hook", host], { ...options, windowsHide: true });
}

// The hosts do not expand `/skill:rematch` in an extension's message, so this sends what pi would expand it to.
async function startSkill(pi, line, ctx) {
  const path = fileURLToPath(new URL("../skills/rematch/SKILL.md", import.meta.url));
  const skill = await readFile(path, "utf8").catch(() => "");
  if (!skill) return ctx.ui.notify(`${path} is missing: run \`rematch init\`.`, "error");
  const steps = skill.replace(/^---\r?\n.*?\n---\r?\n/s, "").trim();
  const message = `<skill name="rematch" location="${path}">\n${steps}\n</skill>\n\n${line}`.trim();
  pi.sendUserMessage(message, ctx.isIdle() ? undefined : { deliverAs: "followUp" });
  if (ctx.hasUI) return undefined;
  // In print mode the host exits when this command returns, so it waits for the run to start and to end.
  const deadline = Date.now() + COMMAND_TIMEOUT_MS;
  while (ctx.isIdle() && Date.now() < deadline) await sleep(5);
  while (!ctx.isIdle()) await sleep(100); // omp's `waitForIdle` returns while the run is still being prepared
  return undefined;
}

async function runCommand(line, ctx) {
  const words = [...line.matchAll(/"([^"]*)"|'([^']*)'|(\S+)/g)].map((word) => word[1] ?? word[2] ?? word[3]);
  const file = ctx.sessionManager.getSessionFile();
  if (!VERBS.includes(words[0])) return { text: `Usage: /rematch, or /rematch ${VERBS.join("|")} ...`, failed: true };
  if (words[0] !== "enable") {
    if (!file) return { text: "This session is kept in no file, so rematch cannot read it.", failed: true };
    words.push("--session", file);
  }
  const options = { cwd: ctx.cwd, timeout: COMMAND_TIMEOUT_MS, windowsHide: true };
  return new Promise((resolve) => {
    const child = execFile(COMMAND[0], [...COMMAND.slice(1), ...words], options, (error, stdout, stderr) => {
      const silence = error ? `${COMMAND[0]} did not answer (${error.code ?? "timeout"}): run \`rematch doctor\`.` : "Done.";
      resolve({ text: `${stdout ?? ""}${stderr ?? ""}`.trim() || silence, failed: Boolean(error) });
    });
    child.stdin?.end();
  });
}
