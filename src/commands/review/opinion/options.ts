/** What `--ask` spends at most, unless the user says otherwise. `seconds` is for each request. */
export const ASK_LIMITS = { sessions: 10, tokens: 400_000, seconds: 600 };

/** The flags of a second opinion, by their camelCase names: the three ways to get one, and those that go with `--ask`. */
export const WAYS = ["packet", "answer", "ask"];
export const ASK_FLAGS = ["yes", "model", "timeout", "maxSessions", "maxTokens"];
export const OPINION_FLAGS = [...WAYS, ...ASK_FLAGS, "part"];
