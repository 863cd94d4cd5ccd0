// The extension of a replayed run in omp or pi: it hands events to the runner, and waits for the replies.
// The two talk through files, which every sandbox lets through. A call that gets no reply is never made.
import { existsSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const { REMATCH_ASKS: asks, REMATCH_REPLIES: replies } = process.env;
let asked = 0;

export default function gate(pi) {
  let started = false;

  pi.on("before_agent_start", async ({ systemPrompt }) => {
    if (started) return undefined;
    started = true;
    // Rule files are in the system prompt, which the transcript lacks.
    const reply = await ask({ hook_event_name: "SessionStart", system_prompt: systemPrompt });
    const content = reply.hookSpecificOutput?.additionalContext;
    return content ? { message: { customType: "rematch", content, display: false } } : undefined;
  });

  pi.on("tool_call", async ({ toolName, toolCallId, input }, ctx) => {
    const call = { tool_name: toolName, tool_use_id: toolCallId, tool_input: input, cwd: ctx.cwd };
    const reply = await ask({ hook_event_name: "PreToolUse", model: ctx.model?.id, ...call });
    const reason = reply.hookSpecificOutput?.permissionDecisionReason;
    if (reason) return { block: true, reason };
    if (!reply.stop) return undefined;
    ctx.abort();
    return { block: true, reason: "rematch: this run is over" };
  });

  pi.on("tool_result", async ({ toolCallId, isError }) => {
    if (isError) await ask({ hook_event_name: "PostToolUseFailure", tool_use_id: toolCallId });
  });
}

async function ask(payload) {
  const name = `${Date.now()}-${process.pid}-${String(++asked).padStart(6, "0")}`;
  writeFileSync(join(asks, name), JSON.stringify(payload));
  renameSync(join(asks, name), join(asks, `${name}.json`));
  while (!existsSync(join(replies, name))) {
    if (!existsSync(replies)) process.exit(2);
    await new Promise((resolve) => setTimeout(resolve, 10));
  }
  return JSON.parse(readFileSync(join(replies, name), "utf8"));
}
