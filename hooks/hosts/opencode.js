// rematch adapter for OpenCode 1 and 2. `rematch init` overwrites this file and `rematch uninstall` removes it.
// It translates the host's events for `rematch hook`. Whatever fails here, the agent goes on.
import { spawn } from "node:child_process";

const COMMAND = ["rematch"];
const START_TIMEOUT_MS = 10_000;
const TOOL_TIMEOUT_MS = 5_000;
const FIRST_IDLE_MS = 1_000;
const LONGEST_IDLE_MS = 60_000;
const MARK = { rematch: { version: 1 } };
const WARNING = { rematch: { warning: true } };

// Both versions are called `opencode`, and load this file. Version 1 calls `server`, version 2 `setup`.
// Version 1 may find a copy in each of two folders, of which only the first acts.
const isFirst = (globalThis[Symbol.for("rematch")] ??= import.meta.url) === import.meta.url;
export default { id: "rematch", server: isFirst ? version1 : async () => ({}), setup: version2 };

// What both versions do for the sessions of one folder. `show` gives the user a line.
function tracker(directory, parentOf, show) {
  const sessions = new Map();

  async function sessionOf(id) {
    if (!sessions.has(id)) {
      const parentId = await parentOf(id);
      const mainId = parentId ? (await sessionOf(parentId)).mainId : id;
      // Guards are assumed until a start reply denies them: a resumed session gets no such reply.
      const session = { id, mainId, due: true, guards: true, running: new Map(), failures: 0 };
      if (!sessions.has(id)) sessions.set(id, session);
    }
    return sessions.get(id);
  }

  function payload(event, session) {
    return { hook_event_name: event, session_id: session.mainId, cwd: directory, pid: process.pid };
  }

  // The hook's reply to a prompt that needs the entries. `look` tells what the session holds already.
  async function prompted(id, model, look) {
    const session = await sessionOf(id);
    const isSubagent = session.id !== session.mainId;
    const isNew = !session.prompted;
    Object.assign(session, { prompted: true, working: true, failures: 0, model: model ?? session.model });
    if (!session.due) return {};
    session.due = false;

    const { isEmpty, text } = await look();
    session.text = text;
    if (text) {
      if (isNew && !isSubagent) await tell(payload("SessionResume", session));
      return {};
    }
    const source = isEmpty ? "startup" : isNew ? "resume" : "compact";
    const event = isSubagent ? "SubagentStart" : "SessionStart";
    const reply = await ask({ ...payload(event, session), source, model: session.model }, START_TIMEOUT_MS);
    session.guards = reply.guards === true;
    session.text = reply.hookSpecificOutput?.additionalContext;
    return { text: session.text, notice: reply.systemMessage };
  }

  // Compaction and undo can both take the injection out of the context.
  function doubt(id) {
    const session = sessions.get(id);
    if (session) session.due = true;
  }

  // The reason to deny the call, if there is one.
  async function reasonAgainst(id, callID, tool, input) {
    const session = await sessionOf(id);
    // The description is the model's note on its intent, worded anew each time.
    const call = JSON.stringify([tool, { ...input, description: undefined }]);
    const failures = call === session.lastCall ? session.failures : 0;
    const request = { ...payload("PreToolUse", session), tool_name: tool, tool_input: input, failures };
    // Without patterns to match, only a repeated failure is worth a process.
    const isWatched = session.guards || failures > 0;
    const reply = isWatched ? await ask({ ...request, model: session.model }, TOOL_TIMEOUT_MS) : {};
    const verdict = reply.hookSpecificOutput ?? {};
    show(reply.systemMessage);
    if (verdict.permissionDecision === "deny") return verdict.permissionDecisionReason;
    session.running.set(callID, { call, warning: verdict.additionalContext });
    return undefined;
  }

  // Throwing is how a plugin blocks a call.
  async function guard(...call) {
    const reason = await quietly(reasonAgainst)(...call);
    if (reason) throw new Error(reason);
  }

  // Notes how a call ended, and returns the warning that it drew.
  function finish(id, callID, failed) {
    const session = sessions.get(id);
    const running = session?.running.get(callID);
    if (!running) return undefined;
    session.running.delete(callID);
    session.failures = failed ? (running.call === session.lastCall ? session.failures : 0) + 1 : 0;
    session.lastCall = running.call;
    return running.warning;
  }

  // Why a run that the model has just finished must go on, if it must.
  async function objection(id) {
    const session = sessions.get(id);
    if (!session?.working || session.id !== session.mainId) return undefined;
    session.working = false;
    if (!session.guards) return undefined;
    const request = { ...payload("Stop", session), model: session.model, stop_hook_active: session.prolonged === true };
    const { reason } = await ask(request, TOOL_TIMEOUT_MS);
    session.prolonged = Boolean(reason);
    session.working ||= session.prolonged;
    return reason;
  }

  // A run that was stopped, or failed, is left alone.
  function cutShort(id) {
    Object.assign(sessions.get(id) ?? {}, { working: false, prolonged: false });
  }

  async function end(mains = [...sessions.values()].filter((session) => session.id === session.mainId)) {
    for (const { id, mainId } of sessions.values()) {
      if (mains.some((main) => main.id === mainId)) sessions.delete(id);
    }
    await Promise.all(mains.map((session) => tell(payload("SessionEnd", session))));
  }

  return { sessions, sessionOf, payload, prompted, doubt, guard, finish, objection, cutShort, end };
}

async function version1({ client, directory }) {
  const show = (message) => message && client.tui.showToast({ body: { message, variant: "info" } }).catch(() => {});
  const parentOf = async (id) => (await client.session.get({ path: { id } })).data?.parentID;
  const { sessions, prompted, doubt, guard, finish, objection, cutShort, end } = tracker(directory, parentOf, show);
  const speakers = new Map(); // by session: the agent and model with which a run is to go on

  async function inject({ sessionID }, { message, parts }) {
    speakers.set(sessionID, { agent: message.agent, model: message.model, variant: message.model?.variant });
    const { text, notice } = await prompted(sessionID, message.model?.modelID, async () => {
      const history = (await client.session.messages({ path: { id: sessionID } })).data ?? [];
      const injection = contextOf(history).flatMap((stored) => stored.parts).findLast(isInjection);
      return { isEmpty: history.length === 0, text: injection?.text };
    });
    show(notice);
    if (text) parts.push(syntheticPart(message, parts, text));
  }

  // A compaction in mid-run is followed by no prompt. Until the next one, requests carry the last
  // recorded injection.
  function bridgeCompaction(_, { messages }) {
    const first = messages.find((message) => message.info.role === "user");
    const text = sessions.get(first?.info.sessionID)?.text;
    if (!text || messages.some((message) => message.parts.some(isInjection))) return;
    first.parts = [...first.parts, syntheticPart(first.info, first.parts, text)];
  }

  function warn({ sessionID, callID }, output) {
    const warning = finish(sessionID, callID, Boolean(output.metadata?.exit));
    if (!warning) return;
    // An MCP tool's result is still a list of blocks at this point.
    if (Array.isArray(output.content)) output.content.push({ type: "text", text: warning });
    else output.output = `${output.output}\n\n${warning}`;
    output.metadata = { ...output.metadata, rematch: warning };
  }

  async function prolong(id) {
    const text = await objection(id);
    const parts = [{ type: "text", text, synthetic: true, metadata: WARNING }];
    if (text) await client.session.promptAsync({ path: { id }, body: { ...speakers.get(id), parts } });
  }

  async function watch({ event: { type, properties } }) {
    if (type === "session.error") cutShort(properties.sessionID);
    if (type === "session.idle") await prolong(properties.sessionID);
    if (type === "session.compacted" || type === "message.removed") doubt(properties.sessionID);
    // A tool that throws never reaches `tool.execute.after`.
    if (type === "message.part.updated" && properties.part.state?.status === "error") {
      finish(properties.part.sessionID, properties.part.callID, true);
    }
  }

  return {
    "chat.message": quietly(inject),
    "experimental.chat.messages.transform": quietly(bridgeCompaction),
    "tool.execute.before": ({ tool, sessionID, callID }, { args }) => guard(sessionID, callID, tool, args),
    "tool.execute.after": quietly(warn),
    event: quietly(watch),
    dispose: quietly(() => end()),
  };
}

async function version2(host) {
  const parentOf = async (sessionID) => (await host.session.get({ sessionID })).parentID;
  // The plugin runs in the server, which has no way to show a passing line.
  const folder = tracker(host.location.directory, parentOf, () => {});
  const { sessions, sessionOf, payload, prompted, doubt, guard, finish, objection, cutShort, end } = folder;
  const stopping = new AbortController();
  let idleTimer;

  async function inject({ sessionID }) {
    const model = (await host.session.get({ sessionID })).model ?? (await host.model.default()).data;
    const { text, notice } = await prompted(sessionID, model?.id, async () => {
      const context = await host.session.context({ sessionID });
      const isEmpty = !context.some(({ type }) => type === "assistant" || type === "compaction");
      // A message that was migrated from version 1 has lost its metadata.
      const isOurs = ({ type, text, metadata }) =>
        metadata?.rematch?.version || (type === "synthetic" && !metadata && text.includes("[rematch entry="));
      return { isEmpty, text: context.findLast(isOurs)?.text };
    });
    if (!text && !notice) return;
    // The user sees the description, and the model the text.
    const message = text ? { text, metadata: MARK } : { text: notice };
    await host.session.synthetic({ sessionID, ...message, description: notice, resume: false });
  }

  // As in version 1, requests carry the last recorded injection after a compaction in mid-run.
  async function bridgeCompaction({ sessionID, model, messages }) {
    const session = Object.assign(await sessionOf(sessionID), { model: model.id });
    const { text } = session;
    if (!text || messages.some(({ content }) => content.some((part) => part.text?.includes(text)))) return;
    messages.splice(1, 0, { role: "user", content: [{ type: "text", text }] });
  }

  function warn(call) {
    const { sessionID, id, result } = call;
    const warning = finish(sessionID, id, call.status === "error" || Boolean(result.metadata?.exit));
    if (!warning || !result) return;
    const shown = result.content ?? JSON.stringify(result.output ?? "");
    const blocks = typeof shown === "string" ? [{ type: "text", text: shown }] : shown;
    const content = [...blocks, { type: "text", text: warning }];
    call.result = { ...result, content, metadata: { ...result.metadata, rematch: warning } };
  }

  // The server outlives its terminals, and is told of no exit. Idle sessions are over once no client is left.
  function endWhenAlone(wait) {
    clearTimeout(idleTimer);
    const idle = () => [...sessions.values()].filter((session) => session.idle);
    const check = async () => {
      if (idle().length === 0) return;
      const { attended } = await ask(payload("Idle", idle()[0]), TOOL_TIMEOUT_MS);
      if (attended) endWhenAlone(Math.min(2 * wait, LONGEST_IDLE_MS));
      else await end(idle());
    };
    if (!stopping.signal.aborted) idleTimer = setTimeout(quietly(check), wait).unref();
  }

  async function prolong(sessionID) {
    const text = await objection(sessionID);
    if (text) await host.session.synthetic({ sessionID, text, metadata: WARNING, resume: true });
  }

  async function watch() {
    for await (const { type, data } of host.event.subscribe({ signal: stopping.signal })) {
      if (type === "session.compaction.ended" || type === "session.revert.committed") doubt(data.sessionID);
      const session = type.startsWith("session.execution.") && sessions.get(data.sessionID);
      if (!session || session.id !== session.mainId) continue;
      if (type === "session.execution.succeeded") quietly(prolong)(session.id);
      else if (type !== "session.execution.started") cutShort(session.id);
      session.idle = type !== "session.execution.started";
      // With `--stdio` the server is one terminal's own, and exits with it.
      if (session.idle && !process.argv.includes("--stdio")) endWhenAlone(FIRST_IDLE_MS);
    }
  }

  await host.session.hook("prompt", quietly(inject));
  await host.session.hook("context", quietly(bridgeCompaction));
  await host.tool.hook("execute.before", ({ sessionID, id, tool, input }) => guard(sessionID, id, tool, input));
  await host.tool.hook("execute.after", quietly(warn));
  // This hook goes on within the run, so `opencode run` waits. Where it is missing, `watch` starts another.
  await quietly(() => host.session.hook("experimental.idle", quietly(({ sessionID }) => prolong(sessionID))))();
  quietly(watch)();
  return quietly(() => {
    stopping.abort();
    clearTimeout(idleTimer);
    return end();
  });
}

// An error thrown from a hook would lose the user's prompt or block the tool.
function quietly(handler) {
  return async (...args) => {
    try {
      return await handler(...args);
    } catch {
      return undefined;
    }
  };
}

// The messages that the model still sees: those from the last compaction on, and the tail that it kept.
function contextOf(history) {
  const summary = history.findLast(({ info }) => info.role === "assistant" && info.summary && !info.error);
  const compaction = history.find(({ info }) => info.id === summary?.info.parentID);
  if (!compaction) return history;
  const tail = compaction.parts.find((part) => part.type === "compaction")?.tail_start_id;
  return history.slice(history.findIndex(({ info }) => info.id === (tail ?? compaction.info.id)));
}

function isInjection(part) {
  return part.type === "text" && Boolean(part.metadata?.rematch?.version);
}

// Parts are ordered by id, so this one's extends that of the last.
function syntheticPart(message, parts, text) {
  const id = `${parts.at(-1).id}r`;
  return { id, sessionID: message.sessionID, messageID: message.id, type: "text", text, synthetic: true, metadata: MARK };
}

// The hook's reply; an empty one when the hook says nothing, fails or is late.
function ask(request, timeout) {
  return new Promise((resolve) => {
    const child = start({ stdio: ["pipe", "pipe", "ignore"] });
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
function tell(request) {
  return new Promise((resolve) => {
    const child = start({ stdio: ["pipe", "ignore", "ignore"], detached: true });
    child.on("error", resolve).unref();
    child.stdin.on("error", resolve).end(JSON.stringify(request), resolve);
  }).catch(() => {});
}

function start(options) {
  return spawn(COMMAND[0], [...COMMAND.slice(1), "hook", "opencode"], { ...options, windowsHide: true });
}
