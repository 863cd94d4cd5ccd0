// rematch adapter for OpenCode. `rematch init` overwrites this file and `rematch uninstall` removes it.
// It translates the host's events for `rematch hook`. Whatever fails here, the agent goes on.
import { spawn } from "node:child_process";

const COMMAND = ["rematch"];
const START_TIMEOUT_MS = 10_000;
const TOOL_TIMEOUT_MS = 5_000;

// OpenCode calls every export of this file, so there is only one.
export const Rematch = async ({ client, directory }) => {
  const sessions = new Map();

  async function sessionOf(id) {
    if (!sessions.has(id)) {
      const { data } = await client.session.get({ path: { id } });
      const mainId = data?.parentID ? (await sessionOf(data.parentID)).mainId : id;
      // Guards are assumed until a start reply denies them: a resumed session gets no such reply.
      const session = { id, mainId, due: true, guards: true, running: new Map(), failures: 0 };
      if (!sessions.has(id)) sessions.set(id, session);
    }
    return sessions.get(id);
  }

  function payload(event, session) {
    return { hook_event_name: event, session_id: session.mainId, cwd: directory, pid: process.pid };
  }

  function show(message) {
    if (message) client.tui.showToast({ body: { message, variant: "info" } }).catch(() => {});
  }

  async function inject({ sessionID }, { message, parts }) {
    const session = await sessionOf(sessionID);
    const isSubagent = session.id !== session.mainId;
    const isNew = !session.prompted;
    Object.assign(session, { prompted: true, failures: 0, model: message.model?.modelID });
    if (!session.due) return;
    session.due = false;

    const history = (await client.session.messages({ path: { id: sessionID } })).data ?? [];
    session.text = contextOf(history).flatMap((stored) => stored.parts).findLast(isInjection)?.text;
    if (session.text) {
      if (isNew && !isSubagent) await tell(payload("Stop", session));
      return;
    }
    const source = history.length === 0 ? "startup" : isNew ? "resume" : "compact";
    const event = isSubagent ? "SubagentStart" : "SessionStart";
    const reply = await ask({ ...payload(event, session), source, model: session.model }, START_TIMEOUT_MS);
    session.guards = reply.guards === true;
    session.text = reply.hookSpecificOutput?.additionalContext;
    show(reply.systemMessage);
    if (session.text) parts.push(syntheticPart(message, parts, session.text));
  }

  // A compaction in mid-run is followed by no prompt. Until the next one, requests carry the last
  // recorded injection.
  function bridgeCompaction(_, { messages }) {
    const first = messages.find((message) => message.info.role === "user");
    const text = sessions.get(first?.info.sessionID)?.text;
    if (!text || messages.some((message) => message.parts.some(isInjection))) return;
    first.parts = [...first.parts, syntheticPart(first.info, first.parts, text)];
  }

  // The reason to deny the call, if there is one.
  async function guard({ tool, sessionID, callID }, { args }) {
    const session = await sessionOf(sessionID);
    // The description is the model's note on its intent, worded anew each time.
    const call = JSON.stringify([tool, { ...args, description: undefined }]);
    const failures = call === session.lastCall ? session.failures : 0;
    const request = { ...payload("PreToolUse", session), tool_name: tool, tool_input: args, failures };
    // Without patterns to match, only a repeated failure is worth a process.
    const isWatched = session.guards || failures > 0;
    const reply = isWatched ? await ask({ ...request, model: session.model }, TOOL_TIMEOUT_MS) : {};
    const verdict = reply.hookSpecificOutput ?? {};
    show(reply.systemMessage);
    if (verdict.permissionDecision === "deny") return verdict.permissionDecisionReason;
    session.running.set(callID, { call, warning: verdict.additionalContext });
    return undefined;
  }

  // Notes how a call ended, and returns the warning that it drew.
  function finish(sessionID, callID, failed) {
    const session = sessions.get(sessionID);
    const running = session?.running.get(callID);
    if (!running) return undefined;
    session.running.delete(callID);
    session.failures = failed ? (running.call === session.lastCall ? session.failures : 0) + 1 : 0;
    session.lastCall = running.call;
    return running.warning;
  }

  function warn({ sessionID, callID }, output) {
    const warning = finish(sessionID, callID, Boolean(output.metadata?.exit));
    if (!warning) return;
    // An MCP tool's result is still a list of blocks at this point.
    if (Array.isArray(output.content)) output.content.push({ type: "text", text: warning });
    else output.output = `${output.output}\n\n${warning}`;
    output.metadata = { ...output.metadata, rematch: warning };
  }

  function watch({ event: { type, properties } }) {
    // Compaction and undo can both take the injection out of the context.
    if (type === "session.compacted" || type === "message.removed") {
      const session = sessions.get(properties.sessionID);
      if (session) session.due = true;
    }
    // A tool that throws never reaches `tool.execute.after`.
    if (type === "message.part.updated" && properties.part.state?.status === "error") {
      finish(properties.part.sessionID, properties.part.callID, true);
    }
  }

  async function endAll() {
    const mains = [...sessions.values()].filter((session) => session.id === session.mainId);
    sessions.clear();
    await Promise.all(mains.map((session) => tell(payload("SessionEnd", session))));
  }

  return {
    "chat.message": quietly(inject),
    "experimental.chat.messages.transform": quietly(bridgeCompaction),
    "tool.execute.before": async (input, output) => {
      const reason = await quietly(guard)(input, output);
      if (reason) throw new Error(reason);
    },
    "tool.execute.after": quietly(warn),
    event: quietly(watch),
    dispose: quietly(endAll),
  };
};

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
  return part.type === "text" && Boolean(part.metadata?.rematch);
}

// Parts are ordered by id, so this one's extends that of the last.
function syntheticPart(message, parts, text) {
  const id = `${parts.at(-1).id}r`;
  const metadata = { rematch: { version: 1 } };
  return { id, sessionID: message.sessionID, messageID: message.id, type: "text", text, synthetic: true, metadata };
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
