// A Node child's half of the talk with the benchmark; see `Child` in processes.js.

export const HOST = "127.0.0.1";

/** Answers each of the parent's questions with the handler of that name, and ends when the parent does. */
export function answerParent(handlers) {
  process.on("message", async ({ question, details }) =>
    process.send({ answer: await handlers[question](details) }),
  );
  process.on("disconnect", () => process.exit());
  process.send({});
}
